"""The plain way: three ``st.plotly_chart``, and pyvis's HTML in an iframe."""

import re

import plotly.graph_objects as go
import streamlit as st
from pyvis.network import Network

from benchmarks.apps import chosen_model
from ggm_core.figures.positions import spring

model = chosen_model()
left, *columns = st.columns(4)
for column, name in zip(columns, ("covariance", "precision", "partial_correlation"), strict=True):
    numbers = "%{z:.2f}" if len(model.names) <= 12 else None
    heatmap = go.Heatmap(z=getattr(model, name), x=model.names, y=model.names, texttemplate=numbers)
    column.plotly_chart(go.Figure(heatmap), key=name)

network = Network(height="450px", cdn_resources="in_line")
network.toggle_physics(False)
for name, (x, y) in spring(model.partial_correlation, model.names).items():
    network.add_node(name, x=300 * float(x), y=300 * float(y))
for first, second in model.graph.edges:
    weight = model.partial_correlation[model.names.index(first), model.names.index(second)]
    network.add_edge(first, second, width=10 * float(weight))
# The template asks another host for Bootstrap. Without that, and without physics, it is at its fastest.
page = re.sub(r'<link\s+href="https:[^>]*>|<script\s+src="https:[^>]*></script>', "", network.generate_html())
signal = "<script>parent.networkDrawn = true</script>"
left.iframe(page.replace("</body>", f"{signal}</body>"), height=470)
