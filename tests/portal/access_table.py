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
        ANYONE: "/health /assets /api/sign-in /api/sign-up /api/reset",
        IMAGES: """
            /images/{image}/{longest:int}.jpg
            /images/{image}/tiles/{level:int}/{column:int}_{row:int}.jpg
        """,
        RESULTS: "/report /edges/{image}.jpg",
        ARCHIVISTS: "/exported/{name}",
        VOLUNTEERS: """
            /api/desk/next /api/desk/take-up /api/desk/guess /api/desk/save /api/desk/submit
            /api/desk/result /api/desk/earlier /api/desk/lease /api/desk/skip /api/desk/flag
            /api/desk/approve /api/desk/return
        """,
    }
)

# Every public function in chartadate.workflows that takes an actor or writes.
ACTIONS = _table(
    {
        VOLUNTEERS: """
            accounts.own_account accounts.change_password accounts.set_on_leaderboard
            accounts.personal_data accounts.delete_account
            answers.show_answer
            cases.date_document
            desk_access.account_for desk_access.own_task
            drafts.save_draft drafts.renew_lease drafts.earlier_texts
            my_work.my_transcriptions my_work.my_record my_work.everyones_progress
            queue.next_task queue.skipped_count
            reviewing.lay_out_review reviewing.approve reviewing.return_submission
            transcribing.take_up transcribing.lay_out transcribing.make_guess
            transcribing.leave_out_guess transcribing.submit transcribing.skip
            transcribing.flag_unreadable transcribing.update_estimate
        """,
        RESULTS: """
            cases.open_charter cases.catalogue_entry
            explaining.neighbours_of
            outliers.list_outliers
            revealing.require_results revealing.note_shown
            search.find_charters search.list_found search.found_table search.phrase_use
        """,
        ARCHIVISTS: """
            attribution.add_region attribution.remove_region attribution.correct_minim_height
            attribution.judge_match attribution.name_hand
            decisions.confirm_date decisions.correct_date decisions.mark_tradition
            decisions.accept_estimate decisions.set_bound decisions.send_back decisions.undo
            decisions.decision_log decisions.decision_table
            desk_settings.change_desk_settings desk_settings.flagged_charters
            desk_settings.decide_flags
            exporting.export exporting.prepare_download exporting.prepared_download
            hands.measure_job
            import_uploads.save_upload
            importing.import_records importing.import_sources importing.import_job
            importing.preview_order importing.photographs_job importing.start_due_photographs
            jobs.start_job jobs.cancel_job jobs.run_here
            letterform_files.import_letterforms
            letterforms.record letterforms.add_letterforms letterforms.reword_letterform
            letterforms.retire_letterform letterforms.set_rule
            outliers.doubt_counts outliers.outlier_queue outliers.next_in_queue
            outliers.ranking_for
            people.add_person people.set_password people.make_reset_link people.invite
            people.withdraw_invitation people.set_role people.set_blocked
            people.set_invitation_only people.set_published
            photographs.fetch_photographs
            practice.create_practice_set
            reviewing.history_of reviewing.recently_changed reviewing.restore
            training.train_collection training.return_to_run
            upkeep.set_retrain_after
        """,
    }
)

# The rest of those functions, each with the reason why it asks for no role.
UNCHECKED = _table(
    {
        "takes a password or a token instead": """
            signing_in.actor_of signing_in.sign_in signing_in.sign_out signing_in.sign_up
            signing_in.reset_password
        """,
        "answers a question about the actor": """
            permissions.present_role permissions.allows permissions.require
            permissions.may_see_results revealing.sees_results desk_access.may_review
        """,
        "is the body of a job, whose start is checked": "training.train_job jobs.run_started",
        "notes what the actor was shown": "guessing.note_answer_shown",
        "only brings what is computed up to date": """
            desk.account_changed estimates.refresh_estimates estimates.refresh_job
            estimates.store_predictions
        """,
        "is called by the server itself": "signing_in.first_archivist_link",
    }
)
