apiVersion: 1
providers:
  - { name: Hoplet, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
