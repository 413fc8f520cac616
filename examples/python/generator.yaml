literal_enums: true
content_type_overrides:
  application/yaml: text/plain
