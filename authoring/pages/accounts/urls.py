from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from authoring.pages.accounts import views

site = [
    path("welcome/<slug:token>/", views.first_account, name="first-account"),
    path("join/<slug:token>/", views.join, name="join"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        views.ChangePassword.as_view(),
        name="password",
    ),
]
character = [
    path("people/", views.people, name="people"),
    path("people/<int:membership_id>/", views.change_member, name="change-member"),
    path("invitations/", views.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
]
