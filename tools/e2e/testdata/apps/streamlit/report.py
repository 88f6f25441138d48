"""A sales report on an uploaded CSV file. Saving it appends a line to reports.jsonl in the present folder."""

import datetime
import json
import time

import pandas as pd
import streamlit as st

RATES = {"USD": 1, "EUR": 0.9, "GBP": 0.8}
TAX = 1.2

st.title("Sales report")
with st.sidebar:
    discount = st.slider("Discount", 0, 50, 10)
    lowest, highest = st.slider("Price range", 0, 1000, (0, 800))
    regions = st.multiselect("Regions", ["North", "South", "East", "West"], ["North"])
    currency = st.selectbox("Currency", list(RATES))
    since = st.date_input("Since", datetime.date(2026, 1, 1))
    with_tax = st.toggle("Include tax")

upload = st.file_uploader("Sales file", type="csv")
if upload is None:
    st.info("Upload a CSV file to see the report.")
    st.stop()

sales = pd.read_csv(upload)
sales = sales[sales.region.isin(regions) & sales.price.between(lowest, highest) & (sales.date >= since.isoformat())]
factor = (1 - discount / 100) * RATES[currency] * (TAX if with_tax else 1)
sales = sales.assign(amount=(sales.price * sales.quantity * factor).round(2)).sort_values("amount", ascending=False)
total = f"{sales.amount.sum():.2f} {currency}"
st.metric("Total", total)
st.dataframe(sales, hide_index=True)

if st.button("Save report"):
    with st.spinner("Saving"):
        time.sleep(1)
        report = {
            "file": upload.name,
            "discount": discount,
            "prices": [lowest, highest],
            "regions": sorted(regions),
            "since": since.isoformat(),
            "tax": with_tax,
            "total": total,
            "first": next(iter(sales["item"]), None),
        }
        with open("reports.jsonl", "a") as reports:
            print(json.dumps(report), file=reports)
    st.success("Report saved.")
