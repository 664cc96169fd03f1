service:
  log_level: info
  # The image's own parsers, which a pod names in the annotation fluentbit.io/parser.
  parsers_file: /fluent-bit/etc/parsers.conf
  http_server: true
  http_listen: 0.0.0.0
  http_port: 2020
  health_check: true
pipeline:
  inputs:
    - name: tail
      tag: kube.*
      path: /var/log/containers/*.log
      # With the stdout output, reading its own log would never end.
      exclude_path: /var/log/containers/fluent-bit-*_fluent-bit-*.log
      multiline.parser: cri
      skip_long_lines: true
      mem_buf_limit: 32MB
      db: /var/fluent-bit/data/tail.db
  filters:
    - name: kubernetes
      match: kube.*
      merge_log: true
      k8s-logging.parser: true
      k8s-logging.exclude: true
  outputs:
    - { name: stdout, match: "*", format: json_lines }
