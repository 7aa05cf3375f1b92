# For `promtool test rules`: what fires in a healthy first hour, and in a second in which everything goes wrong.
rule_files: [../../docs/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="shipwatch",instance="one"}', values: 1x60 0x60 }
      - { series: 'up{job="shipwatch",instance="two"}', values: 0x120 }
      - { series: 'shipwatch_part_up{part="worker"}', values: 1x60 0x60 }
      - { series: 'shipwatch_open_investigations{shop="A",status="awaiting_approval"}', values: 3x120 }
      - { series: 'shipwatch_open_investigations{shop="A",status="blocked"}', values: _x60 1x60 }
      - { series: 'shipwatch_tickets_in_doubt{shop="A"}', values: _x50 1x70 }
      - { series: 'shipwatch_data_stale{shop="A"}', values: 0x60 1x60 }
      - { series: 'shipwatch_http_request_seconds_count{status="200"}', values: 0+100x120 }
      - { series: 'shipwatch_http_request_seconds_count{status="503"}', values: 0+1x60 60+50x60 }
      - { series: temporal_workflow_task_execution_failed, values: 1x60 1+1x60 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertstate="firing"})', eval_time: 59m, exp_samples: [] }
      - {
          expr: 'count(ALERTS{alertstate="firing"})',
          eval_time: 110m,
          exp_samples: [{ labels: "{}", value: 7 }],
        }
