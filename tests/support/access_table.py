"""Who may use each page, route and action. The tests fail for any that is missing from here."""

VISITOR, VOLUNTEER, ARCHIVIST = "visitor", "volunteer", "archivist"

# The least role that is let in: before the collection is published, and after.
ANYONE = (VISITOR, VISITOR)
IMAGES = (VOLUNTEER, VISITOR)
RESULTS = (ARCHIVIST, VISITOR)
VOLUNTEERS = (VOLUNTEER, VOLUNTEER)
ARCHIVISTS = (ARCHIVIST, ARCHIVIST)


def _table(rows):
    return {name: access for access, names in rows.items() for name in names.split()}


def admits(access, role, published):
    order = [VISITOR, VOLUNTEER, ARCHIVIST]
    return order.index(role) >= order.index(access[published])


PAGES = _table(
    {
        ANYONE: "home sign_in",
        VOLUNTEERS: "account transcribe quick_guess review my_work date_document",
        RESULTS: "collection charter model compare clusters letterforms",
        ARCHIVISTS: "outliers versions import_charters export people desk_settings",
    }
)

ROUTES = _table(
    {
        ANYONE: "/health /assets /api/sign-in /api/sign-up /api/reset /api/sign-out /api/signed-in",
        IMAGES: """
            /images/{image}/{longest:int}.jpg /images/{image}/rotation
            /images/{image}/tiles/{level:int}/{column:int}_{row:int}.jpg
        """,
        RESULTS: "/report /edges/{image}.jpg",
        ARCHIVISTS: "/exported/{name}",
        VOLUNTEERS: """
            /api/desk/next /api/desk/take-up /api/desk/guess /api/desk/save /api/desk/submit
            /api/desk/result /api/desk/earlier /api/desk/lease /api/desk/skip /api/desk/flag
            /api/desk/approve /api/desk/return /api/desk/undo
        """,
    }
)

# Every public function in chartadate.workflows that takes an actor or writes.
ACTIONS = _table(
    {
        VOLUNTEERS: """
            hands.comparing.measure_upload
            dating.cases.date_document desk.checks.account_for desk.checks.own_task
            desk.drafts.earlier_texts desk.drafts.renew_lease desk.drafts.save_draft
            desk.my_work.everyones_progress desk.my_work.my_record desk.my_work.my_transcriptions
            desk.queue.next_task desk.queue.skipped_count desk.reviewing.approve
            desk.reviewing.lay_out_review desk.reviewing.return_submission
            desk.transcribing.flag_unreadable desk.transcribing.lay_out
            desk.transcribing.leave_out_guess desk.transcribing.make_guess
            desk.transcribing.show_answer desk.transcribing.skip desk.transcribing.submit
            desk.transcribing.take_up desk.transcribing.update_estimate
            people.own_account.change_password people.own_account.delete_account
            people.own_account.own_account people.own_account.personal_data
            people.own_account.set_on_leaderboard people.own_account.set_credited
            desk.reviewing.undo_approval
        """,
        RESULTS: """
            archive.outliers.list_outliers archive.search.catalogue_entry
            archive.search.find_charters archive.search.found_table archive.search.list_found
            archive.search.phrase_use dating.cases.open_charter dating.explaining.neighbours_of
            permissions.note_shown
        """,
        ARCHIVISTS: """
            archive.decisions.accept_estimate archive.decisions.confirm_date
            archive.decisions.correct_date archive.decisions.decision_log
            archive.decisions.decision_table archive.decisions.mark_tradition
            archive.decisions.send_back archive.decisions.set_bound archive.decisions.undo
            archive.search.other_columns archive.search.set_column_public
            archive.withdrawing.restore archive.withdrawing.withdraw
            archive.withdrawing.withdrawn_charters importing.history.change_table
            importing.history.past_imports importing.history.undo_import
            archive.outliers.next_in_queue archive.outliers.outlier_queues
            archive.outliers.ranking_for dating.training.return_to_model
            dating.training.train_collection desk.reviewing.history_of
            desk.reviewing.recently_changed desk.reviewing.restore
            desk.settings.change_desk_settings desk.settings.decide_flags
            desk.settings.flagged_charters exporting.exports.export
            exporting.exports.prepare_download exporting.exports.prepared_download
            hands.attribution.add_region hands.attribution.correct_minim_height
            hands.attribution.judge_match hands.attribution.name_hand
            hands.attribution.remove_region hands.clustering.measure_job
            hands.letterform_files.import_letterforms hands.letterforms.add_letterforms
            hands.letterforms.record_rest_absent
            hands.letterforms.record hands.letterforms.retire_letterform
            hands.letterforms.reword_letterform hands.letterforms.set_rule
            importing.imports.import_job importing.imports.import_records
            importing.imports.import_sources importing.imports.photographs_job
            importing.imports.preview_import importing.imports.start_due_photographs
            importing.uploads.save_upload importing.web_images.fetch_photographs jobs.cancel_job
            jobs.run_here jobs.start_job people.managing.add_person people.managing.everyone
            people.managing.invitations people.managing.invite people.managing.make_reset_link
            people.managing.set_blocked people.managing.set_invitation_only
            people.managing.set_password people.managing.set_published people.managing.set_role
            people.managing.withdraw_invitation upkeep.create_practice_set upkeep.set_retrain_after
            people.managing.work_done
        """,
    }
)

# The rest of those functions, each with the reason why it asks for no role.
UNCHECKED = _table(
    {
        "takes a password or a token instead": """
            people.signing_in.actor_of people.signing_in.reset_password people.signing_in.sign_in
            people.signing_in.sign_out people.signing_in.sign_up
        """,
        "answers a question about the actor": """
            desk.checks.may_review overview.progress_and_specimen permissions.admit
            permissions.allows permissions.present_role permissions.reading_as permissions.require
            permissions.sees_results permissions.writing_as
        """,
        "is the body of a job, whose start is checked": "dating.training.train_job jobs.perform",
        "only brings what is computed up to date": """
            dating.estimates.refresh_job dating.estimates.save_estimates desk.texts.account_changed
            desk.texts.complete_blocks
        """,
        "is a step of an action that is checked": "hands.attribution.pass_on_names",
        "is called by the server itself": "people.signing_in.first_archivist_link",
    }
)
