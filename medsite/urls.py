"""Every address of the site. Files are named by id, never by path."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from medsite import admin
from medsite.views import (
    accounts,
    annotations,
    curation,
    downloads,
    events,
    health,
    library,
    people,
    review,
    search,
    states,
    training,
    video,
)

handler400 = "medsite.views.errors.bad_request"
handler403 = "medsite.views.errors.forbidden"
handler404 = "medsite.views.errors.not_found"

of_video = [
    path("", video.page, name="video"),
    path("thumbnail/", downloads.thumbnail, name="thumbnail"),
    path("play/", downloads.play, name="play"),
    path("evidence.<slug:key>", downloads.evidence, name="export-evidence"),
    path("transcript/", video.transcript, name="transcript"),
    path("transcript.<slug:key>", downloads.transcript, name="export-transcript"),
    path("examples/", annotations.add_example, name="add-example"),
    path("notes/", annotations.add_note, name="add-note"),
    path("corrections/", annotations.correct, name="correct"),
]

of_event = [
    path("", events.overview, name="event"),
    path("edit/", events.edit, name="edit-event"),
    path("delete/", events.delete, name="delete-event"),
    path("examples/", events.examples, name="event-examples"),
    path("labels.csv", events.export_labels, name="export-event-labels"),
    path("states/", states.of_event, name="event-states"),
    path("evidence/", curation.page, name="event-evidence"),
    path("concepts/", curation.edit_concept, name="edit-concept"),
    path("threshold/", curation.set_threshold, name="set-threshold"),
    path("verdicts/<int:video_id>/", curation.verdict, name="verdict"),
    path("retrain/", training.retrain, name="retrain"),
    path("training/", training.progress, name="training"),
    path("versions/<int:number>/use/", training.use_version, name="use-version"),
    path("review/", review.queue, name="review"),
    path("review/answer/", review.answer, name="answer"),
    path("blind-review/", review.blind, name="blind-review"),
    path("blind-review/judge/", review.judge, name="judge"),
]

urlpatterns = [
    path("", search.page, name="search"),
    path("results/", search.results, name="results"),
    path("results.<slug:key>", downloads.results, name="export-results"),
    path("results/mark/", search.mark, name="mark"),
    path("results/picture/", search.by_picture, name="search-picture"),
    path("results/save/", search.save_as_event, name="save-search"),
    path("videos/<int:video_id>/", include(of_video)),
    path("examples/<int:label_id>/remove/", annotations.remove_example, name="remove-example"),
    path("notes/<int:note_id>/delete/", annotations.delete_note, name="delete-note"),
    path("corrections/<int:correction_id>/undo/", annotations.undo_correction, name="undo-correction"),
    path("events/", events.listing, name="events"),
    path("events/add/", events.add, name="add-event"),
    path("events/import/", events.import_labels, name="import-labels"),
    path("events/retrain/", training.retrain_all, name="retrain-all"),
    path("events/labels.csv", events.export_labels, name="export-labels"),
    path("events/knowledge/", states.knowledge_base, name="knowledge-base"),
    path("events/<int:event_id>/", include(of_event)),
    path("library/", library.page, name="library"),
    path("library/status/", library.status, name="library-status"),
    path("library/folders/", library.add_folder, name="add-folder"),
    path("library/subfolders/", library.subfolders, name="subfolders"),
    path("library/folders/<int:folder_id>/remove/", library.remove_folder, name="remove-folder"),
    path("library/uploads/", library.upload, name="upload"),
    path("library/files/<int:file_id>/retry/", library.retry, name="retry"),
    path("library/forget-offline/", library.forget_offline, name="forget-offline"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-in/<slug:secret>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.make_token, name="make-token"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("people/", people.people, name="people"),
    path("people/<int:user_id>/link/", people.new_link, name="new-link"),
    path("people/<int:user_id>/role/", people.set_role, name="set-role"),
    path("people/<int:user_id>/remove/", people.remove, name="remove-person"),
    path("health", health.health, name="health"),
    path("api/", include("medsite.api.urls")),
    path("admin/", admin.site.urls),
]
