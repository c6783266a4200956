from django.urls import path

from daylab.submissions import views

urlpatterns = [
    path("labs/<slug:slug>/submit/", views.hand_in, name="hand-in"),
    path("submissions/", views.history, name="history"),
    path("submissions/<int:pk>/", views.result, name="submission"),
    path("submissions/<int:pk>/code/", views.code, name="submission-code"),
    path("submissions/<int:pk>/file/", views.original, name="submission-file"),
]
