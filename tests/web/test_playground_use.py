"""The playground by mouse, keys and touch, in both languages, and with points that have no fit."""

import re

from lesson import Lesson
from numpy.testing import assert_allclose

VIEWS = ["perceptron", "compare", "kernels", "lift", "stream"]


def test_the_mouse_drags_adds_and_erases(page, site):
    lesson = Lesson(page, site, "compare", c="∞")
    page.mouse.move(*lesson.pixel(1, 1))
    page.mouse.down()
    page.mouse.move(*lesson.pixel(2, 2), steps=3)
    page.mouse.up()
    assert_allclose(lesson.read("scene.result[2].w"), [1, 1], atol=0.03)
    lesson.set(tool="negative")
    lesson.click(4, 0)
    lesson.set(tool="erase")
    lesson.click(4, 3)
    X, y = lesson.data()
    assert_allclose(X, [[3, 3], [2, 2], [4, 0]], atol=0.02)
    assert list(y) == [1, -1, -1]


def test_keys_alone_move_ask_remove_and_add(page, site):
    lesson = Lesson(page, site, "kernels")

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    page.focus("#plot")
    press("n Shift+ArrowUp Enter")
    moved = lesson.data()[0][0]
    assert moved[0] == 3 < moved[1]
    assert "Who votes at (3, " in lesson.text()
    press("n n Delete")
    assert list(lesson.data()[1]) == [1, -1]
    page.focus("[value=ask]")
    press("ArrowRight Tab Tab Tab Shift+ArrowDown Enter")
    assert list(lesson.data()[1]) == [1, -1, 1]


def test_a_phone_fits_every_view_and_a_finger_drags(open_page, site):
    page = open_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    lesson = Lesson(page, site, "perceptron")
    touch = page.context.new_cdp_session(page)
    for kind, places in [("touchStart", [(1, 1)]), ("touchMove", [(2, 0)]), ("touchEnd", [])]:
        fingers = [dict(zip("xy", lesson.pixel(*place), strict=True)) for place in places]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert_allclose(lesson.data()[0][2], [2, 0], atol=0.03)
    for view in VIEWS:
        page.tap(f"[href='#{view}']")
        page.wait_for_selector(f"[href='#{view}'][aria-current]")
        page.tap("#plot")
        assert lesson.rows("votes")[-1][0] == "f(x)"
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_points_with_no_fit_get_a_reason_in_the_chosen_language(page, site):
    lesson = Lesson(page, site, "perceptron", "xor")
    page.click("#finish")
    assert "No line separates these points" in lesson.text()
    page.click("[href='#compare']")
    lesson.set(c="∞")
    assert "a hard margin (C = ∞) has no solution" in lesson.text()
    page.select_option("#preset", "empty")
    assert "There are no points yet" in lesson.text()
    lesson.click(0, 0)
    assert "All the points are of one class" in lesson.text()
    page.click("#language")
    assert "所有点都属于同一类" in lesson.text()
    page.reload()
    page.wait_for_selector("html[lang=zh]")


def test_both_languages_have_every_sentence_with_the_same_blanks(open_page, site):
    lesson = Lesson(open_page(locale="zh-CN"), site, "perceptron")
    assert lesson.text("#step") == "下一步"

    def blanks(language):
        words = lesson.read(f"(await import('./words/{language}.js')).default")
        return {key: set(re.findall(r"\{\d\}", text)) for key, text in words.items()}

    assert blanks("zh") == blanks("en")
