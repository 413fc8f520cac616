SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  deepLinking: true,
  tryItOutEnabled: true,
  // A link must not be able to swap in another contract, which would be sent the reader's key.
  queryConfigEnabled: false,
  persistAuthorization: false,
  validatorUrl: null,
});
