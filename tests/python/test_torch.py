"""PyTorch's compiler, tracer and autograd, on the host and on a GPU if there is one."""

from pathlib import Path

import amasia
import numpy as np
import pytest
from calls import CALLS, assert_agree, noise
from processes import run_script

torch = pytest.importorskip("torch")
every_call = pytest.mark.parametrize("name", CALLS)
pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")


@pytest.fixture(params=["cpu", "cuda"])
def device(request: pytest.FixtureRequest) -> str:
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    torch.compiler.reset()
    return request.param


def check(name: str, recorded: object, values: np.ndarray, device: str, **keywords: object) -> None:
    result = recorded(torch.from_numpy(values).to(device))
    assert_agree(name, result.cpu().numpy(), CALLS[name][0](values, **keywords))


@every_call
@pytest.mark.filterwarnings("error::torch.jit.TracerWarning")
def test_a_trace_runs_on_new_data(name: str, device: str) -> None:
    function, dtype = CALLS[name]
    traced = torch.jit.trace(lambda a: function(a), torch.from_numpy(noise((2, 30, 40), dtype)).to(device))
    check(name, traced, noise((3, 33, 50), dtype, 2), device)


@every_call
@pytest.mark.parametrize("channel_axis", [None, -1])
def test_a_call_compiles_whole_and_once_for_all_sizes(name: str, channel_axis: int | None, device: str) -> None:
    function, dtype = CALLS[name]
    compiled = torch.compile(
        lambda a: function(a, channel_axis=channel_axis), fullgraph=True, dynamic=True, backend="aot_eager"
    )
    check(name, compiled, noise((20, 30, 40), dtype), device, channel_axis=channel_axis)
    with torch.compiler.set_stance("fail_on_recompile"):
        check(name, compiled, noise((23, 33, 50), dtype, 2), device, channel_axis=channel_axis)


def test_values_for_each_frame_compile_and_map(device: str) -> None:
    def counted(frames: object) -> object:
        mask, levels = amasia.otsu(frames, return_levels=True)
        return levels, amasia.label(mask, return_counts=True)[1]

    values = noise((3, 30, 40))
    for recorded in torch.compile(counted, fullgraph=True, backend="aot_eager"), torch.vmap(counted):
        for got, expected in zip(recorded(torch.from_numpy(values).to(device)), counted(values), strict=True):
            np.testing.assert_array_equal(got.cpu().numpy(), expected, strict=True)


def test_defaults_regions_and_out_compile(device: str) -> None:
    def pipeline(frames: object, out: object) -> object:
        smooth = amasia.srad(amasia.convert(amasia.bilateral(frames), "float32"), 0, roi=(slice(2, 9), slice(-9, None)))
        return amasia.label(amasia.median(amasia.convert(smooth), 3, out=out) > 128, connectivity=4)

    frames = torch.from_numpy(noise((2, 30, 40))).to(device)
    outs = [torch.zeros_like(frames) for _ in range(2)]
    labels = torch.compile(pipeline, fullgraph=True)(frames, outs[0])
    np.testing.assert_array_equal(labels.cpu(), pipeline(frames, outs[1]).cpu())
    assert torch.equal(*outs)


@every_call
def test_the_operators_pass_pytorchs_own_checks(name: str, device: str) -> None:
    function, dtype = CALLS[name]
    frames = torch.from_numpy(noise((2, 30, 40), dtype)).to(device)
    graph = torch.fx.experimental.proxy_tensor.make_fx(lambda a: function(a))(frames).graph
    (node,) = (node for node in graph.nodes if "amasia" in str(node.target))
    torch.library.opcheck(node.target, (frames, *node.args[1:]), test_utils="test_faketensor")


@every_call
def test_vmap(name: str, device: str) -> None:
    function, dtype = CALLS[name]
    check(name, torch.vmap(function), noise((3, 30, 40), dtype), device)
    in_colour = torch.vmap(lambda a: function(a, channel_axis=2))
    check(name, in_colour, noise((2, 30, 40, 3), dtype), device, channel_axis=-1)


def test_an_exported_program_loads_in_another_process(tmp_path: Path) -> None:
    class Edges(torch.nn.Module):
        def forward(self, frames: object) -> object:
            return amasia.sobel(frames)

    torch.export.save(torch.export.export(Edges(), (torch.from_numpy(noise((9, 14))),)), tmp_path / "edges.pt2")
    printed = run_script(f"""
        import amasia.torch, torch
        from calls import noise
        print(int(torch.export.load({str(tmp_path / "edges.pt2")!r}).module()(torch.from_numpy(noise((9, 14), seed=2))).sum()))
        """)
    assert int(printed) == amasia.sobel(noise((9, 14), seed=2)).sum()


def test_the_first_call_may_be_a_compiled_one() -> None:
    printed = run_script("""
        import amasia, torch
        median = torch.compile(lambda a: amasia.median(a, 3), fullgraph=True, backend="eager")
        print(median(torch.tensor([[5, 200, 5]], dtype=torch.uint8)).tolist())
        """)
    assert printed == "[[5, 5, 5]]"


def test_autograd_learns_that_out_was_overwritten(device: str) -> None:
    weight = torch.ones((9, 14), device=device, requires_grad=True)
    levels = torch.ones((9, 14), device=device)
    loss = (weight * levels).sum()
    amasia.convert(torch.full_like(levels, 7), "float32", out=levels)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert (amasia.convert(levels, "float32", out=torch.empty_like(levels)) == 7).all()


@pytest.mark.parametrize("kept_bytes", [0, 100])
def test_a_tensor_without_its_storage_is_refused(kept_bytes: int, device: str) -> None:
    whole, freed = (torch.zeros((20, 20), dtype=torch.uint8, device=device) for _ in range(2))
    views = [freed, freed[5:], freed.T, freed[:, :9]]
    freed.untyped_storage().resize_(kept_bytes)
    for view in views:
        with pytest.raises(ValueError, match="storage"):
            amasia.sobel(view)
    with pytest.raises(ValueError, match="storage"):
        amasia.sobel(whole, out=freed)


@pytest.mark.parametrize("early_import", ["import amasia", ""])
def test_a_worker_does_not_hang_on_pytorchs_threads(early_import: str) -> None:
    printed = run_script(f"""
        import multiprocessing, torch
        {early_import}

        def brightest(level):
            import amasia, numpy
            return int(amasia.median(numpy.full((300, 400), level, numpy.uint8), threads=3).max())

        torch.set_num_threads(3)
        torch.ones(1 << 22).exp()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map_async(brightest, [1, 2, 3]).get(100))
        """)
    assert printed == "[1, 2, 3]"
