from courseapp.study.drafts import DRAFTS_KEPT, MAX_DRAFT_CHARACTERS


def save(person, text, tab=1, revision=1, age_ms=0):
    data = {"id": f"{tab:032x}", "revision": revision, "age_ms": age_ms}
    return person.script("exercises/conv2d/draft/", data | {"files": {"conv2d.py": text}})


def shown(person):
    return person.get("/classes/c/exercises/conv2d/").context["script_data"]["files"]["conv2d.py"]


def test_a_draft_is_its_owners(student, classmate):
    save(student, "mine \0 </script>")
    assert shown(student) == "mine \0 </script>"
    assert "NotImplementedError" in shown(classmate)


def test_a_request_that_was_overtaken_changes_nothing(student):
    save(student, "new", revision=2)
    save(student, "old", revision=1)
    assert shown(student) == "new"


def test_an_old_edit_from_another_tab_is_kept_behind_the_newer(student):
    save(student, "today")
    save(student, "offline yesterday", tab=2, age_ms=86_400_000)
    assert shown(student) == "today"
    older = student.enrolment.drafts.last()
    assert student.get(f"/classes/c/drafts/{older.pk}/").json()["conv2d.py"] == "offline yesterday"


def test_only_the_oldest_drafts_are_dropped(student):
    for tab in range(DRAFTS_KEPT + 2):
        save(student, str(tab), tab)
    kept = [int(draft.files["conv2d.py"]) for draft in student.enrolment.drafts.all()]
    assert kept == list(range(DRAFTS_KEPT + 1, 1, -1))


def test_an_oversized_draft_is_refused_and_the_last_one_stays(student):
    save(student, "small")
    assert save(student, "x" * MAX_DRAFT_CHARACTERS, revision=2).status_code == 413
    assert shown(student) == "small"
