import threading

import pytest
from jupyter_client.manager import start_new_kernel


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel(startup_timeout=120)
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def execute(kernel, code, on_output=lambda: None):
    """Returns the status of a cell, and all that it showed."""
    shown = []

    def note(message):
        content = message["content"]
        texts = [*content.get("data", {}).values(), *content.get("traceback", ()), content.get("text", "")]
        shown.extend(map(str, texts))
        if message["msg_type"] == "stream":
            on_output()

    reply = kernel[1].execute_interactive(code, output_hook=note, timeout=120, stop_on_error=False)
    return reply["content"]["status"], "\n".join(shown)


def test_cells_share_a_session_and_show_pictures_tables_and_plots(kernel):
    assert execute(kernel, "import sdc\nstart = [0.25, 0.75]")[0] == "ok"
    status, shown = execute(kernel, '%%sd prior=start\nwire S = {rain, "<b>"}\ndist prior : S')
    assert status == "ok"
    assert all(part in shown for part in ("<svg", "<table", "0.75", "&lt;b&gt;"))
    assert "<b>" not in shown
    status, shown = execute(kernel, "%%sd\nfor t in 1..30 { record h = norm(prior + t * S.rain) }\nh")
    assert 'class="plot"' in shown
    assert "proved" in execute(kernel, "%%sd\nprove prior ; discard == 1")[1]
    assert "0.25" in execute(kernel, 'sdc.notebook().eval("prior")')[1]


def test_an_error_names_its_line_in_the_cell(kernel):
    execute(kernel, "%load_ext sdc")
    status, shown = execute(kernel, "%%sd\nconst a = 1\nprint b")
    assert status == "error"
    assert "<cell>:3:7: unknown name b" in shown
    assert "_session.py" not in shown


def test_interrupting_the_kernel_keeps_the_session(kernel):
    execute(kernel, "import sdc")
    execute(kernel, "%%sd\nconst kept = 42")
    code = 'print(flush=True); sdc.notebook().run("var n = 0  for t in 1..1e12 { set n = n + 1 }")'
    status, shown = execute(kernel, code, threading.Timer(0.3, kernel[0].interrupt_kernel).start)
    assert (status, "KeyboardInterrupt" in shown) == ("error", True)
    assert "42" in execute(kernel, "%%sd\nkept")[1]
