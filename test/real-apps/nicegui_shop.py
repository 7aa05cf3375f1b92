"""The shop of `products.json`, in NiceGUI. Takes a port."""
import json
import sys
from pathlib import Path

from nicegui import ui

PRODUCTS = json.loads(Path(__file__).with_name("products.json").read_text(encoding="utf-8"))


@ui.page("/list")
def product_list(state: str = "plain"):
    ui.html("<h1>Products</h1>", sanitize=False)
    columns = [{"name": name, "field": name, "label": name.title(), "sortable": True} for name in ("sku", "name", "price", "stock")]
    with ui.element().classes("relative-position"):
        ui.table(columns=columns, rows=PRODUCTS, row_key="sku", pagination=2 if state == "paged" else 10)
        if state == "masked":
            ui.element("q-inner-loading").props("showing")
    with ui.dialog(value=state == "dialog"), ui.card():
        ui.label("Sign in again.")


@ui.page("/product/{sku}")
def product_page(sku: str):
    product = next(each for each in PRODUCTS if each["sku"] == sku)
    ui.html(f"<h1>Product {sku}</h1>", sanitize=False)
    with ui.row():
        ui.label("Price")
        if "was" in product:
            ui.label(product["was"]).classes("line-through")
        ui.label(product["price"])
    ui.number("Cost", value=product["cost"])
    ui.switch("Featured", value=product["featured"])


ui.run(host="127.0.0.1", port=int(sys.argv[1]), show=False, reload=False)
