from django.urls import path

from daylab.dashboard import views

urlpatterns = [
    path("", views.dashboard, name="dashboard"),
    path("labs/", views.catalogue, name="catalogue"),
    path("labs/<slug:slug>/", views.lab_page, name="lab"),
]
