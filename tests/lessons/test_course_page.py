import hydroreport as hr
from hydroreport.lessons.topics import SYLLABUS


def test_every_lesson_has_a_chapter_that_speaks_of_no_cell():
    chapters = hr.lessons.Course().chapters
    lessons = [chapter for chapter in chapters if chapter.cells.count(None) == 1]
    assert [lesson.title.split(".")[0] for lesson in lessons] == list(map(str, SYLLABUS))
    assert chapters[9].title.startswith("Capstone") and len(chapters) == len(SYLLABUS) + 2
    words = " ".join(cell for chapter in chapters for cell in chapter.cells if cell)
    assert "Shift+Enter" not in words and ".ipynb" not in words and " cell" not in words


def test_a_lesson_stays_as_it_was_left():
    course = hr.lessons.Course()
    course.links[2].click()
    (page,) = course.reading.children
    introduction, lesson, *_ = page.children
    assert "<math" in introduction.children[0].value and lesson.number == 2
    course.links[0].click()
    course.links[2].click()
    assert course.reading.children == (page,)
