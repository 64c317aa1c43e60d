import pytest

from quizzes.markup.render import Markup
from tests.quizzes.samples import quiz

MARKUP = Markup("lessons/a.md", {"pictures/a b.svg": "/pictures/c/abc.svg"})


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("$x_1$", "<math><msub><mi>x</mi><mn>1</mn></msub></math>"),
        ("$5 or $6", "$5 or $6"),
        (r"$$\begin{aligned} a &= 1 \end{aligned}$$", '<mtd class="md-right md-tight-right">'),
        (r"$\color{red} x$", 'mathcolor="#FF0000"'),
        ("```python\nimport a\n```", '<span class="tok-kn">import</span>'),
        ("```nonsense\n<b>\n```", "&lt;b&gt;"),
        ("| a |\n| -: |\n| 1 |", '<td class="md-right">1</td>'),
        (
            '![A "b"](../pictures/a%20b.svg "*C*")',
            'src="/pictures/c/abc.svg" alt="A &quot;b&quot;"',
        ),
        ('![A](<../pictures/a b.svg> "*C*")', "<figcaption><em>C</em></figcaption>"),
        (
            '<convolution-explorer\n  stride="2" onclick="x()">\n</convolution-explorer>',
            '<convolution-explorer stride="2">',
        ),
    ],
)
def test_rendering(text, html):
    assert html in MARKUP.render(text)
    assert " style=" not in MARKUP.render(text)
    assert not list(MARKUP.problems(text, 1))


@pytest.mark.parametrize(
    "text",
    [
        "<!--\nevil\n\n::question evil\n\n-->",
        "a <!-- evil --> b",
        "<script>evil()</script>",
        '<a href="javascript:evil()">a</a>',
        '<p onclick="evil()" style="evil" class="evil" id="evil" hx-get="/evil">a</p>',
        '<img src="https://evil.example/a.png">',
        '<form action="/evil"><input name="evil"></form>',
    ],
)
def test_what_never_reaches_a_page(text):
    assert "evil" not in MARKUP.render(text)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("One\ntwo $\\fracc 1 2$", 2, "Unknown command"),
        ("| a |\n| - |\n| b |\n| $x^$ |", 4, "bad maths"),
        ("$$\nx\n\ntext", 1, "never closed"),
        ("\n![a](gone.png)", 2, "no picture at lessons/gone.png"),
        ("![](../pictures/a%20b.svg)", 1, "describe the picture"),
        ("![a](https://example.org/a.png)", 1, "not an address"),
        ("A list<int> here", 1, "<int> is not allowed"),
        ("Text <!-- the key\n\nis 4 -->", 1, "would be shown"),
        ("<!-- unfinished\n\ntext", 1, "never closed"),
        ("- a\n\n  ::question x", 3, "outside lists"),
    ],
)
def test_faults_are_placed(text, line, message):
    [problem] = MARKUP.problems(text, 1, lesson=True)
    assert problem.line == line
    assert message in problem.message


@pytest.mark.parametrize(
    "heading",
    [
        "## Solution",
        "# worked solution:",
        "### **Answer**",
        "Solution\n---",
        "##\xa0Solution",
        "Text\n##Solution",
        "**Solution:**",
    ],
)
def test_the_solution_is_cut_from_the_statement(heading):
    variant = quiz("type: number\nanswer: 1", f"```\n# Solution\n```\n\n{heading}\nSecret").variant(
        0
    )
    assert "# Solution" in variant.statement
    assert "Secret" not in variant.statement
    assert variant.solution.explanation == "<p>Secret</p>"
