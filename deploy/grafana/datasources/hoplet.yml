apiVersion: 1
datasources:
  - { name: Prometheus, uid: prometheus, type: prometheus, access: proxy, url: "http://prometheus:9090" }
  - name: ClickHouse
    uid: clickhouse
    type: grafana-clickhouse-datasource
    jsonData: { host: clickhouse, port: 9000, protocol: native, username: hoplet, defaultDatabase: hoplet }
    secureJsonData: { password: $PASSWORD }
