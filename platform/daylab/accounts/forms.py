from django.contrib.auth.forms import UserCreationForm

from daylab.accounts.models import User


class JoinForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
