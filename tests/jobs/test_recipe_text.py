import json

import msgspec
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from omniscio_tui.model import recipes
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.recipes import Definition, Step

seeded = settings(max_examples=150, deadline=None, database=None)
pieces = st.sampled_from(["---", "--- approve", "\\---", "\\", "\n", " ", "{{x}}", "{{ y }}", "é", "日本", '"', "a"])
prompts = st.lists(pieces, min_size=1).map("".join).map(str.strip).filter(bool)
steps = st.lists(st.builds(Step, prompts, st.booleans()), min_size=1, max_size=5)
definitions = st.builds(
    Definition,
    name=st.text("abcé 日", min_size=1, max_size=20).filter(str.strip),
    description=st.text(max_size=30),
    mode=st.sampled_from(list(recipes.MODES)),
    parameters=st.fixed_dictionaries({"x": st.text("ab= é", max_size=5).map(str.strip)}),
    steps=steps,
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["prompt", "approval", "x"]), inner),
    max_leaves=6,
)


@seed(1)
@seeded
@given(st.lists(definitions, min_size=1, max_size=3))
def test_both_written_forms_read_back_the_same(found):
    assert recipes.from_json(recipes.to_json(found)) == found
    assert recipes.steps_from_text(recipes.steps_to_text(found[0].steps)) == found[0].steps
    assert recipes.values_from_text(recipes.values_to_text(found[0].parameters)) == found[0].parameters


@seed(2)
@seeded
@given(definitions, st.sampled_from([*Definition.__struct_fields__, "allowance"]), anything, st.integers(0, 2000))
def test_a_damaged_file_is_refused_or_read_as_it_stands(recipe, field, value, length):
    document = msgspec.to_builtins(recipe) | {field: value}
    try:
        [read] = recipes.from_json(json.dumps(document)[:length])
    except OmniscioError as error:
        assert error.message
    else:
        assert field != "allowance"
        assert (read.name, [step.prompt for step in read.steps]) == (
            document["name"],
            [s["prompt"] for s in document["steps"]],
        )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"name": "A", "steps": [{"prompt": "{{typo}}"}]}', "Step 1 uses {{typo}}"),
        ('{"name": "A", "steps": [{"promt": "a"}]}', "promt"),
        ('{"name": "A", "steps": []}', "steps"),
        ('{\n"name": "A",\n"steps": [,]}', "line 3"),
        ('{"name": "\\ud800", "steps": [{"prompt": "a"}]}', "surrogates"),
        ("[]", "no recipe"),
    ],
)
def test_a_mistake_is_named(text, named):
    with pytest.raises(OmniscioError) as refusal:
        recipes.from_json(text)
    assert named in refusal.value.message


def test_a_placeholder_with_spaces_is_filled_only_if_it_names_a_parameter():
    recipe = Definition(name="Page", parameters={"who": "Zoë"}, steps=[Step("Put {{ who }} in for {{ user }}")])
    recipe.check()
    assert recipe.filled({}) == [Step("Put Zoë in for {{ user }}")]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"steps": []}, "“steps” cannot be empty."),
        ({"steps": [{}]}, "“steps[0]” needs “prompt”."),
        ({"steps": [{"prompt": "a"}] * 51}, "“steps” may have up to 50 items."),
        ({"mode": "paralel"}, "“mode” cannot be 'paralel'."),
        ({"parameters": {"n": 3}}, "A value in “parameters” must be text."),
        ({"parameters": {"": "a"}}, "A name in “parameters” cannot be empty."),
        ({"step": 1}, "The input has an unknown field, “step”."),
    ],
)
def test_a_mistake_is_told_in_plain_words(fields, words):
    with pytest.raises(OmniscioError) as refused:
        recipes.from_json(json.dumps({"name": "Soup", "steps": [{"prompt": "Stir"}]} | fields))
    assert refused.value.message == f"That is not a recipe. {words}"
