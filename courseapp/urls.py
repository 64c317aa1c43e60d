from django.urls import include, path

from courseapp import refusals
from courseapp.accounts import views as accounts
from courseapp.classes import views as classes
from courseapp.gradebook import views as gradebook
from courseapp.study.views import exercises, lessons, quizzes
from courseapp.submissions import views as submissions

in_class = [
    path("", lessons.contents, name="class"),
    path("lessons/<slug:lesson_id>/", lessons.lesson, name="lesson"),
    path("lessons/<slug:lesson_id>/bookmark/", lessons.bookmark, name="bookmark"),
    path("quizzes/<slug:slug>/", quizzes.quiz, name="quiz"),
    path("quizzes/<slug:slug>/practise/", quizzes.practise, name="practise"),
    path("exercises/<slug:slug>/", exercises.page, name="exercise"),
    path("exercises/<slug:slug>/draft/", exercises.draft, name="draft"),
    path("exercises/<slug:slug>/history/", exercises.history, name="history"),
    path("exercises/<slug:slug>/submit/", exercises.submit, name="submit"),
    path("drafts/<int:pk>/", exercises.draft_files, name="draft-files"),
    path("submissions/", gradebook.answers, name="answers"),
    path("submissions/<int:pk>/", gradebook.submission, name="submission"),
    path("submissions/<int:pk>/answer/", submissions.answer, name="answer"),
    path("submissions/<int:pk>/verdict/", submissions.verdict, name="verdict"),
]

urlpatterns = [
    path("", classes.home, name="home"),
    path("signin/", accounts.signin, name="signin"),
    path("signin/<slug:token>/", accounts.signin_link, name="signin-link"),
    path("signout/", accounts.signout, name="signout"),
    path(
        "pictures/<slug:course_slug>/<slug:digest>.<slug:suffix>", classes.picture, name="picture"
    ),
    path("classes/<slug:class_slug>/", include(in_class)),
]

handler400 = refusals.bad_request
handler403 = refusals.forbidden
handler404 = refusals.not_found
