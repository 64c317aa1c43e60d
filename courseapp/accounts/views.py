from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from courseapp.accounts import links


@login_not_required
@require_safe
def signin(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    return render(request, "accounts/signin.html")


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def signin_link(request: HttpRequest, token: str) -> HttpResponse:
    user = links.owner(token)
    # Mail scanners and prefetchers open links, so only the button spends one.
    if user and request.method != "POST":
        return render(request, "accounts/confirm.html", {"owner": user})
    if user and links.spend(token):
        auth.login(request, user)
        return redirect("home")
    context = {"spent": True, "hours": links.LIFETIME_HOURS}
    return render(request, "accounts/signin.html", context, status=410)


@login_not_required
@require_POST
def signout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("signin")
