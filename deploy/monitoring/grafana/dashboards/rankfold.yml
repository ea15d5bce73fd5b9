apiVersion: 1
providers:
  - name: Rankfold
    type: file
    options: {path: /etc/grafana/provisioning/dashboards}
