# Prometheus rules for a scrape job named "shipwatch". Every API gives the same gauges, so the rules take their maximum.
groups:
  - name: shipwatch
    rules:
      - alert: ShipwatchDown
        expr: max(up{job="shipwatch"}) == 0 or absent(up{job="shipwatch"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No API answers, or its database is away. Run `shipwatch doctor`.
      - alert: ShipwatchPartDown
        expr: max by (part) (shipwatch_part_up) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "No answer from: {{ $labels.part }}. Run `shipwatch doctor`."
      - alert: ShipwatchInvestigationBlocked
        expr: max by (shop) (shipwatch_open_investigations{status="blocked"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Shop {{ $labels.shop }} has tickets that its desk did not confirm. `shipwatch list --status blocked` names them."
      - alert: ShipwatchTicketInDoubt
        expr: max by (shop) (shipwatch_tickets_in_doubt) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "A desk may or may not have a ticket of shop {{ $labels.shop }}. Look there, and settle it in the console."
      - alert: ShipwatchDataStale
        expr: max by (shop) (shipwatch_data_stale) == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The orders of shop {{ $labels.shop }} are too old, so an empty list proves nothing. Import or sync."
      - alert: ShipwatchServerErrors
        expr: sum(rate(shipwatch_http_request_seconds_count{status=~"5.."}[5m])) / sum(rate(shipwatch_http_request_seconds_count[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 5% of requests fail. The log has the causes.
      - alert: ShipwatchWorkflowTasksFailing
        expr: sum(rate(temporal_workflow_task_execution_failed[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: A worker cannot run a workflow, as when it is older than the workflow's history. See its log.
