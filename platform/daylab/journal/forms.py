from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from daylab.journal.clock import time_zones
from daylab.journal.logs.records import Choices
from daylab.journal.models import Entry, Journal, Post, Project, Resource

_DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [tag for tag in super().clean(value).replace("#", ",").split(",") if tag.strip()]


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for six hundred of them."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = ((key, " selected" * (key == value), label) for key, label in self.choices)
        attributes = flatatt(self.build_attrs({"name": name}, attrs))
        return format_html(
            "<select{}>{}</select>", attributes, format_html_join("", '<option value="{}"{}>{}</option>', options)
        )


class WritingForm(forms.ModelForm[Any]):
    body = forms.CharField(required=False, strip=False, widget=forms.Textarea({"rows": 18}))
    tags = TagsField(required=False, widget=forms.TextInput({"placeholder": "numpy, linear-algebra"}))
    revision = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    tab = forms.RegexField("^[0-9a-f]{32}$", widget=forms.HiddenInput)

    def save(self, commit: bool = True) -> Any:
        self.instance.tags, self.instance.saved_from = self.cleaned_data["tags"], self.cleaned_data["tab"]
        return self.instance


class EntryForm(WritingForm):
    class Meta:
        model = Entry
        fields = [
            "day",
            "last_day",
            "round",
            "date",
            "title",
            "body",
            "tags",
            "minutes",
            "project",
            "visibility",
            "revision",
        ]
        widgets = {"date": _DATE}
        labels = {"last_day": "Through day", "minutes": "Minutes spent"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        instance = self.instance
        projects: Any = self.fields["project"]
        projects.queryset, projects.empty_label = Project.objects.filter(owner=instance.owner), "None"
        if instance.last_day == instance.day:
            self.initial["last_day"] = None


class PostForm(WritingForm):
    class Meta:
        model = Post
        fields = ["title", "body", "tags", "visibility", "revision"]
        labels = {"visibility": "Once published, who can see it"}


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["title", "description", "status", "repository", "demo", "visibility"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class ResourceForm(forms.ModelForm[Resource]):
    class Meta:
        model = Resource
        fields = ["title", "kind", "link", "progress", "visibility"]


class SettingsForm(forms.ModelForm[Journal]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()], widget=LongSelect
    )
    day_starts_at = forms.TypedChoiceField(
        label="A new day starts at",
        choices=[(hour, f"{hour:02}:00") for hour in range(13)],
        coerce=int,
        help_text="Choose a later hour if you study past midnight.",
    )

    class Meta:
        model = Journal
        fields = ["challenge", "challenge_days", "weekly_posts", "name", "bio", "visibility", "introduction", "footer"]
        widgets = {name: forms.Textarea({"rows": 4}) for name in ("bio", "introduction", "footer")}
        labels = {"visibility": "Who can see your profile"}
        help_texts = {"visibility": "It lists only what you have shared with that reader."}

    field_order = ["challenge", "challenge_days", "weekly_posts", "time_zone", "day_starts_at"]


class ChoicesForm(forms.Form):
    log = forms.CharField(required=False, help_text="The path of the log inside a zip.")
    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "Leave those entries undated"), ("day_first", "The day"), ("month_first", "The month")],
    )
    year = forms.IntegerField(required=False, min_value=1990, max_value=2100)
    start_date = forms.DateField(
        required=False,
        widget=_DATE,
        validators=[MinValueValidator(date(1990, 1, 1)), MaxValueValidator(date(2100, 1, 1))],
    )
    repeats = forms.ChoiceField(required=False, choices=[("keep", "Keep them apart"), ("merge", "Merge them")])

    def choices(self) -> Choices:
        return Choices(**self.cleaned_data)
