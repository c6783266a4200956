from django.urls import path

from daylab.dashboard import leaving, views

urlpatterns = [
    path("", views.dashboard, name="dashboard"),
    path("accounts/delete/", leaving.delete_account, name="delete-account"),
    path("labs/", views.catalogue, name="catalogue"),
    path("labs/<slug:slug>/", views.lab_page, name="lab"),
]
