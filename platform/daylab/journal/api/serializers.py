from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from daylab.accounts.access import signed_in
from daylab.addresses import absolute
from daylab.journal import attachments, writing
from daylab.journal.clock import time_zones
from daylab.journal.models import Attachment, Entry, Journal, Post, Project, Resource

_WRITING = ["title", "body", "tags", "visibility", "revision", "updated_at", "url"]


class OwnField(serializers.PrimaryKeyRelatedField[Any]):
    def get_queryset(self) -> QuerySet[Any]:
        rows: Any = super().get_queryset()
        own: QuerySet[Any] = rows.filter(owner=signed_in(self.context["request"]))
        return own


class AddressField(serializers.URLField):
    def __init__(self) -> None:
        super().__init__(source="get_absolute_url", read_only=True)

    def to_representation(self, value: str) -> str:
        return absolute(self.context["request"], value)


class WritingSerializer(serializers.ModelSerializer[Any]):
    tags = serializers.ListField(child=serializers.CharField(), required=False, max_length=writing.MAX_TAGS)
    revision = serializers.IntegerField(
        required=False, help_text="Send back the one that you read, and an edit made meanwhile gives 409."
    )
    url = AddressField()

    def update(self, instance: Entry | Post, validated_data: dict[str, Any]) -> Entry | Post:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        writing.save(instance)
        return instance


class EntrySerializer(WritingSerializer):
    project = OwnField(
        queryset=Project.objects.all(), required=False, allow_null=True, pk_field=serializers.IntegerField()
    )

    class Meta:
        model = Entry
        fields = ["id", "round", "day", "last_day", "date", "minutes", "project", *_WRITING]
        extra_kwargs = {
            "day": {"required": False, "help_text": "By default the one after the latest."},
            "date": {"help_text": "By default today. It may be null."},
            "body": {"trim_whitespace": False},
        }

    def create(self, validated_data: dict[str, Any]) -> Entry | Post:
        validated_data.pop("revision", None)
        return self.update(writing.next_entry(validated_data.pop("owner")), validated_data)

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Entry | Post:
        if "day" in validated_data and instance.last_day == instance.day:
            validated_data.setdefault("last_day", validated_data["day"])
        return super().update(instance, validated_data)


class PostSerializer(WritingSerializer):
    from_entries = OwnField(
        queryset=Entry.objects.all(),
        pk_field=serializers.IntegerField(),
        many=True,
        required=False,
        write_only=True,
        help_text="On creation: entries to take the title, body and tags from.",
    )

    class Meta:
        model = Post
        fields = ["id", "slug", "status", "published_at", "from_entries", *_WRITING]
        extra_kwargs = {"body": {"trim_whitespace": False}}

    def create(self, validated_data: dict[str, Any]) -> Entry | Post:
        validated_data.pop("revision", None)
        entries = validated_data.pop("from_entries", None)
        return self.update(Post(**(writing.post_from(entries) if entries else {})), validated_data)


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["id", "title", "description", "status", "repository", "demo", "visibility"]


class ResourceSerializer(serializers.ModelSerializer[Resource]):
    class Meta:
        model = Resource
        fields = ["id", "title", "kind", "link", "progress", "visibility"]


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    file = serializers.FileField(write_only=True)
    markdown = serializers.SerializerMethodField(help_text="Put this in a body to show the file there.")
    url = AddressField()

    class Meta:
        model = Attachment
        fields = ["id", "file", "path", "size_bytes", "markdown", "url"]
        read_only_fields = ["path", "size_bytes"]

    def get_markdown(self, attachment: Attachment) -> str:
        return attachments.markdown_for(attachment.path)

    def create(self, validated_data: dict[str, Any]) -> Attachment:
        return attachments.attach(owner=validated_data["owner"], upload=validated_data["file"])


class SettingsSerializer(serializers.ModelSerializer[Journal]):
    time_zone = serializers.CharField(help_text="Such as Europe/Lisbon.")
    day_starts_at = serializers.IntegerField(min_value=0, max_value=12, help_text="The hour.")

    class Meta:
        model = Journal
        fields = [
            "challenge",
            "challenge_days",
            "weekly_posts",
            "time_zone",
            "day_starts_at",
            "name",
            "bio",
            "visibility",
            "introduction",
            "footer",
        ]

    def validate_time_zone(self, name: str) -> str:
        if name not in time_zones():
            raise serializers.ValidationError("No such time zone.")
        return name
