"""Optuna's dashboard, a React app, over three studies."""
import sys

import optuna
import optuna_dashboard

storage = optuna.storages.InMemoryStorage()
for name, values in {"price-2": [79.5, 99.25], "price-10": [12.75], "price-30": range(100, 400)}.items():
    study = optuna.create_study(study_name=name, storage=storage)
    for value in values:
        study.add_trial(optuna.trial.create_trial(value=value))
optuna_dashboard.run_server(storage, host="127.0.0.1", port=int(sys.argv[1]))
