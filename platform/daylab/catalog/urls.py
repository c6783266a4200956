from django.urls import path

from daylab.catalog import views

urlpatterns = [
    path("labs/<slug:slug>/starter/", views.starter, name="lab-starter"),
    path("labs/<slug:slug>/figures/<str:name>", views.figure, name="lab-figure"),
    path("labs/<slug:slug>/files/<path:name>", views.public_file, name="lab-file"),
    path("labs/<slug:slug>/questions/<int:number>/", views.mark_question, name="lab-question"),
]
