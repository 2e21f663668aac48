import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.pages.reading import click, headline


def test_the_slope_of_bill_depth_flips_within_species(open_page):
    app = open_page("explore", "v=1&sample=penguins")
    assert headline(app).startswith("As flipper_length_mm goes up, body_mass_g rises")
    app.selectbox(key="explore across").set_value("bill_length_mm").run()
    app.selectbox(key="explore up").set_value("bill_depth_mm").run()
    click(app, "Colour by species")
    assert "among rows with the same species, it rises" in headline(app)
    click(app, "Model this")
    assert app.session_state.link.spec.interactions == (("bill_length_mm", "species"),)


def test_a_feature_can_be_added(open_page):
    app = open_page("explore")
    app.button(key="add displacement").click().run()
    assert "displacement" in app.query_params["feature"]
    assert "add displacement" not in [button.key for button in app.button]


@pytest.mark.parametrize(
    "file",
    [
        "y\n1\n2\n4\n",
        "x,y\n1,5\n2,5\n3,5\n",
        "a.b,it's,day,[y]\ninf,u,2020-01-01,1e300\n2,v,2020-03-01,-1e300\n3,u,,4\n5,v,2021-01-01,inf\n7,u,2022-01-01,2\n",
        "x,ok\n" + "a,yes\nb,no\na,no\n" * 3,
        "name\nAl\nBo\n",
    ],
)
def test_odd_tables_get_a_sentence(open_page, file):
    app = open_page("explore", file=file)
    assert app.main.info or headline(app)


def test_charts_stay_small_and_name_no_field_after_a_column(open_page):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a.b": rng.normal(size=20_000), "g": rng.choice(list("abcdefghijklmnop"), 20_000)})
    app = open_page("explore", file=frame.assign(y=frame["a.b"] ** 2).to_csv(index=False))
    assert headline(app).endswith("then rises.")
    charts = [chart.proto for chart in app.get("vega_lite_chart")]
    assert len(charts) == 3
    for chart in charts:
        assert '"field": "a.b"' not in json.dumps(json.loads(chart.spec))
        assert 0 < sum(pa.ipc.open_stream(data.data.data).read_all().num_rows for data in chart.datasets) < 5_100
