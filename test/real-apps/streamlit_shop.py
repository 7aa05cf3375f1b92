"""One product's page. SKU-10 shows an error, and only after a pause, as a slow query would."""
import time

import streamlit as st

PRODUCTS = {"SKU-2": ("Kettle", 79, 12), "SKU-10": ("Teapot", 1234.5, 0), "SKU-30": ("青花瓷杯", 179, 4)}

sku = st.query_params.get("sku")
if sku not in PRODUCTS:
    st.warning("No such product")
    st.stop()
name, price, stock = PRODUCTS[sku]
st.title(f"Product {sku}")
st.metric("Price", f"{price:,.2f}")
st.metric("Stock", stock)
st.text_input("Name", name)
st.table([{"Warehouse": "North", "Units": stock}, {"Warehouse": "South", "Units": 7}])
if sku == "SKU-10":
    time.sleep(1.5)
    st.error("The price could not be published")
