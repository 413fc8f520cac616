async function start() {
  const contract = await (await fetch("openapi.json")).json();
  // The page's own address is right even behind a proxy that does not tell the service its path prefix.
  const servers = [{ url: new URL(".", location.href).href.replace(/\/$/, "") }];
  SwaggerUIBundle({
    spec: { ...contract, servers },
    dom_id: "#docs",
    deepLinking: true,
    tryItOutEnabled: true,
    // A link must not be able to swap in another contract, which would be sent the reader's key.
    queryConfigEnabled: false,
    persistAuthorization: false,
    validatorUrl: null,
  });
}

start();
