import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import medsite.models.fields
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='DetectorVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('file', models.FileField(upload_to='detectors')),
                ('threshold', models.FloatField(help_text='Below this probability a video is not a hit')),
                ('report', models.JSONField(default=dict, help_text='Counts of examples, and cross-validated figures')),
                ('scored_revision', models.BigIntegerField(default=0, help_text='Videos up to this revision have their score')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Folder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', medsite.models.fields.PathField(unique=True)),
                ('skip', models.JSONField(default=list, help_text='Channels that are left out of indexing')),
            ],
        ),
        migrations.CreateModel(
            name='Library',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uuid', models.UUIDField(default=uuid.uuid4)),
                ('revision', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Video',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('name', models.TextField(help_text='The name of the file that last held it')),
                ('duration', models.FloatField()),
                ('date', models.DateTimeField(db_index=True, help_text='When it was shot', null=True)),
                ('versions', models.JSONField(default=dict, help_text='The version of each channel that has run')),
                ('revision', models.BigIntegerField(db_index=True, help_text="The library's revision when it last changed")),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Editor'), (3, 'Admin')], default=1)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Codebook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('version', models.PositiveIntegerField(help_text='The version of the channel whose descriptors it encodes')),
                ('file', models.FileField(upload_to='codebooks')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('channel', 'version'), name='one_codebook_a_version')],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kit', models.TextField(blank=True, help_text='A description of the event, of any length', max_length=100000)),
                ('speech_threshold', models.FloatField(blank=True, help_text='Empty means the one that training set', null=True)),
                ('detector', models.ForeignKey(blank=True, help_text='The version in use', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='medsite.detectorversion')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name')],
            },
        ),
        migrations.AddField(
            model_name='detectorversion',
            name='event',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='medsite.event'),
        ),
        migrations.CreateModel(
            name='ConceptRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('concept', models.CharField(max_length=100)),
                ('allowed', models.BooleanField(help_text='Empty means as Recount proposes', null=True)),
                ('shown_as', models.CharField(blank=True, max_length=100)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='concept_rules', to='medsite.event')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('index', 'Index'), ('train', 'Train'), ('score', 'Score')], max_length=10)),
                ('target', models.BigIntegerField(help_text='The file to index or the event to train; 0 for scoring new videos')),
                ('options', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='waiting', max_length=10)),
                ('due', models.DateTimeField(default=django.utils.timezone.now, help_text="When it may start, or when a running job's lease ends")),
                ('holder', models.CharField(blank=True, help_text='The process that holds the lease', max_length=100)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('progress', models.FloatField(default=0, help_text='From 0 to 1')),
                ('message', models.TextField(blank=True, help_text='The step under way, or the reason for a failure')),
                ('started', models.DateTimeField(blank=True, null=True)),
                ('finished', models.DateTimeField(blank=True, null=True)),
            ],
            options={
                'indexes': [models.Index(fields=['kind', 'state', 'due'], name='jobs_next')],
                'constraints': [models.UniqueConstraint(fields=('kind', 'target'), name='one_job_a_target')],
            },
        ),
        migrations.CreateModel(
            name='SignInLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=100)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('type', models.CharField(max_length=10)),
                ('start', models.FloatField()),
                ('end', models.FloatField()),
                ('concepts', models.JSONField(default=list)),
                ('right', models.BooleanField()),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='medsite.event')),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='medsite.video')),
            ],
        ),
        migrations.CreateModel(
            name='Score',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('probability', models.FloatField()),
                ('version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='medsite.detectorversion')),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='medsite.video')),
            ],
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('time', models.FloatField(default=0)),
                ('text', models.TextField(max_length=2000)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='medsite.video')),
            ],
            options={
                'ordering': ['time', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('positive', 'Positive'), ('negative', 'Negative'), ('near-miss', 'Near Miss')], max_length=10)),
                ('start', models.FloatField(blank=True, null=True)),
                ('end', models.FloatField(blank=True, null=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='medsite.event')),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='medsite.video')),
            ],
        ),
        migrations.CreateModel(
            name='Judgement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shows_event', models.BooleanField()),
                ('seconds', models.FloatField(help_text='How long the judge took')),
                ('rating', models.PositiveSmallIntegerField(help_text='How well the texts fit, from 0 to 4', null=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgements', to='medsite.event')),
                ('judge', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgements', to='medsite.video')),
            ],
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.FloatField()),
                ('end', models.FloatField()),
                ('text', models.TextField(blank=True, max_length=2000)),
                ('video', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='medsite.video')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='VideoFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', medsite.models.fields.PathField(unique=True)),
                ('name', models.TextField(db_index=True, help_text='The last part of the path, readable')),
                ('size', models.BigIntegerField()),
                ('modified_ns', models.BigIntegerField()),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('indexed', 'Indexed'), ('failed', 'Failed'), ('offline', 'Offline')], db_index=True, default='waiting', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('video', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='files', to='medsite.video')),
            ],
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('name'), name='one_event_a_name'),
        ),
        migrations.AddConstraint(
            model_name='detectorversion',
            constraint=models.UniqueConstraint(fields=('event', 'number'), name='one_version_a_number'),
        ),
        migrations.AddConstraint(
            model_name='conceptrule',
            constraint=models.UniqueConstraint(fields=('event', 'concept'), name='one_rule_a_concept'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(fields=('event', 'video', 'type', 'start', 'end'), name='one_verdict_a_span'),
        ),
        migrations.AddIndex(
            model_name='score',
            index=models.Index(fields=['version', '-probability'], name='scores_best_first'),
        ),
        migrations.AddConstraint(
            model_name='score',
            constraint=models.UniqueConstraint(fields=('version', 'video'), name='one_score_a_video'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.UniqueConstraint(condition=models.Q(('start', None)), fields=('event', 'video'), name='one_label_a_video'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.UniqueConstraint(fields=('event', 'video', 'start', 'end'), name='one_label_a_span'),
        ),
        migrations.AddConstraint(
            model_name='judgement',
            constraint=models.UniqueConstraint(fields=('event', 'video', 'judge'), name='one_judgement_a_judge'),
        ),
    ]
