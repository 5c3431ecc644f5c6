global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: hoplet
    static_configs:
      - targets: ["api1:9100", "api2:9100", "redirect1:9100", "redirect2:9100"]
