global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# To be told of an alert, run an Alertmanager and name it under `alerting`.

scrape_configs:
  - job_name: rankfold
    static_configs:
      - targets: ["ingest:8000", "identity:8000", "rating:8000", "ranking:8000", "publisher:8000"]
