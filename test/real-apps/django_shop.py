"""Django's own admin over a table of products, with a JSON view that wants `Authorization: Token`."""
import os
import sys

import django
from django.conf import settings

port, folder = sys.argv[1:]
settings.configure(
    DEBUG=True,
    SECRET_KEY=os.environ["TEST_PASSWORD"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/django.db"}},
    INSTALLED_APPS=[
        f"django.contrib.{app}" for app in "admin auth contenttypes sessions messages staticfiles".split()
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]},
    }],
)
django.setup()

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, models
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.test import Client
from django.urls import path


class Product(models.Model):
    sku = models.CharField(primary_key=True, max_length=20)
    name = models.CharField(max_length=50)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    status = models.CharField(max_length=10, choices=[("live", "On sale"), ("draft", "Draft")])
    featured = models.BooleanField(default=False)

    class Meta:
        app_label = "auth"

    def __str__(self):
        return self.sku


admin.site.register(Product, list_display=["sku", "name", "price", "status"], search_fields=["sku"])


def product(request, sku):
    if request.headers.get("Authorization") != f"Token {settings.SECRET_KEY}":
        return JsonResponse({}, status=401)
    found = get_object_or_404(Product, pk=sku)
    return JsonResponse({"price": float(found.price), "status": found.status})


urlpatterns = [path("admin/", admin.site.urls), path("api/<sku>", product)]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Product)
Product.objects.bulk_create([
    Product("SKU-2", "Kettle", 79, "live", True),
    Product("SKU-10", "Teapot", 1234.5, "draft"),
    Product("SKU-30", "青花瓷杯", 179, "live"),
])
client = Client()
client.force_login(User.objects.create_superuser("clerk"))
with open(f"{folder}/session", "w") as file:
    file.write(client.cookies["sessionid"].value)
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)
