"""The graph as GraphML, for Gephi and Cytoscape."""

import io

from ggm_core.estimation.fit import Fit
from ggm_core.export.drawing import xml_text
from ggm_core.figures.network import REACH
from ggm_core.study.picture import Picture, as_picture


def graphml(subject: Fit | Picture) -> bytes:
    """Nodes carry their places, centralities and community.

    An edge's ``weight`` is |r|, because layouts need a positive one; ``partial_correlation`` has the sign.

    >>> from ggm_core import estimate, load_example
    >>> graphml(estimate(load_example("marks"))).count(b"<edge ")
    6
    """
    import networkx as nx

    picture, graph = as_picture(subject), nx.Graph()
    for i, name in enumerate(picture.fit.model.names):
        x, y = picture.arrangement.positions[name]
        graph.add_node(
            xml_text(name),
            label=xml_text(name),
            x=float(x * REACH),
            y=float(-y * REACH),
            community=xml_text(picture.communities.labels[i] or ""),
            **{
                measure: float(values[i])
                for measure, values in (picture.nodes.statistics | picture.nodes.columns).items()
            },
        )
    for a, b, r in picture.fit.edges:
        graph.add_edge(xml_text(a), xml_text(b), weight=abs(r), partial_correlation=r)
    file = io.BytesIO()
    nx.write_graphml(graph, file, named_key_ids=True)
    return file.getvalue()
