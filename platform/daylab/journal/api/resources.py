from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, mixins, viewsets
from rest_framework.serializers import BaseSerializer

from daylab.accounts.access import signed_in
from daylab.journal.api import serializers
from daylab.journal.clock import Clock
from daylab.journal.models import Attachment, Entry, Journal, Post, Project, Resource
from daylab.journal.search import matching

_searchable = extend_schema_view(
    list=extend_schema(parameters=[OpenApiParameter("q", description="Words that must all occur, or #tags.")])
)


class OwnViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Any]):
    lookup_value_regex = "[0-9]+"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(owner=self.request.user.pk).select_related("owner")

    def perform_create(self, serializer: BaseSerializer[Any]) -> None:
        serializer.save(owner=signed_in(self.request))


class WritingViewSet(mixins.UpdateModelMixin, OwnViewSet):
    def get_queryset(self) -> QuerySet[Any]:
        return matching(super().get_queryset(), self.request.query_params.get("q", "")).defer("search_text")


@_searchable
class EntryViewSet(WritingViewSet):
    queryset = Entry.objects.all()
    serializer_class = serializers.EntrySerializer
    filterset_fields = ["round", "day", "date", "visibility"]


@_searchable
class PostViewSet(WritingViewSet):
    queryset = Post.objects.all()
    serializer_class = serializers.PostSerializer
    filterset_fields = ["status", "visibility"]


class ProjectViewSet(mixins.UpdateModelMixin, OwnViewSet):
    queryset = Project.objects.all()
    serializer_class = serializers.ProjectSerializer


class ResourceViewSet(mixins.UpdateModelMixin, OwnViewSet):
    queryset = Resource.objects.all()
    serializer_class = serializers.ResourceSerializer


class AttachmentViewSet(OwnViewSet):
    queryset = Attachment.objects.all()
    serializer_class = serializers.AttachmentSerializer


class SettingsView(generics.RetrieveUpdateAPIView[Journal]):
    serializer_class = serializers.SettingsSerializer
    http_method_names = ["get", "patch", "options"]

    def get_object(self) -> Journal:
        journal = Journal.of(signed_in(self.request))
        setting = Clock(journal.owner).setting
        vars(journal).update(time_zone=setting.time_zone, day_starts_at=setting.day_starts_at)
        return journal

    def perform_update(self, serializer: BaseSerializer[Any]) -> None:
        journal = serializer.save()
        if serializer.validated_data.keys() & {"time_zone", "day_starts_at"}:
            Clock(journal.owner).change(journal.time_zone, journal.day_starts_at)
