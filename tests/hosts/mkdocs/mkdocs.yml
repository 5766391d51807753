site_name: Stacks
# Instant navigation needs the site's real address.
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.footer, content.code.copy]
  palette:
    - scheme: default
      toggle: { icon: material/brightness-7, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/brightness-4, name: Switch to light mode }
extra_javascript:
  - path: cairn/embed.js
    type: module
markdown_extensions:
  - attr_list
  - pymdownx.superfences:
      custom_fences:
        - name: cairn
          class: language-cairn
          format: !!python/name:pymdownx.superfences.fence_code_format
