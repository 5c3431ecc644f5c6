# A mail's message is its subject. Several notices of one kind can share a mail, each with its own text.
mail-footer = { $site }, { $dashboard }
mail-footer-optional =
    { $site }, { $dashboard }
    You can turn these mails off there, under Your account.
mail-administrator = An administrator
mail-invitation = You are invited to { $site }
    .text =
        { $inviter } invites you to the workspace “{ $workspace }” on { $site }.

        Open this link within 7 days to join:
        { $url }

        If you did not expect this mail, you can ignore it.
mail-reset = Set a new password for { $site }
    .text =
        Someone has asked for a new password for your account on { $site }.

        Open this link within a day to set it:
        { $url }

        If that was not you, ignore this mail. Your password stays as it is.
mail-confirmation = Confirm your address for { $site }
    .text =
        Open this link within a day to confirm that this address belongs to your account on { $site }:
        { $url }

        If you have no account there, you can ignore this mail.
mail-broken-link = { $site }: a destination is broken
    .text = The link { $url } leads to a page that does not work ({ $cause }). You can give it another destination.
mail-failing-webhook = { $site }: a webhook is failing
    .text = The webhook for { $host } is not taking its events ({ $cause }). Its log is under Settings, Webhooks.
mail-abuse-report = { $site }: a link has been reported
    .text = A visitor has reported the link with the code “{ $code }”. The report is under Administration, Reports.
mail-failed-backup = { $site }: a backup has failed
    .text = The scheduled backup has failed ({ $cause }). Hoplet keeps trying. Its state is under Administration, Health.
mail-failed-certificate = { $site }: a certificate could not be obtained
    .text = The order of a certificate for { $host } has failed ({ $cause }). Hoplet keeps trying, and serves the certificate that it has. See Settings, Domains.
mail-digest = Your week on { $site }
    .text =
        These are your figures from { $from } to { $to }.

        { $sections }
digest-no-clicks = Your links had no clicks in this week or the one before.
digest-line = { $name }: { $now } (the week before: { $before })
digest-clicks = Clicks
digest-conversions = Conversions
digest-revenue = Revenue
digest-top-links = Top links:
forgot-password = Forgot your password?
    .text = We mail you a link that sets a new one.
ask-for-reset = Ask an administrator
    .text = This server sends no mail. An administrator can make you a link that sets a new password.
mail-me-a-link = Mail me a link
reset-requested = Check your mail
    .text = If { $email } has an account with a password, a link is on its way. It works for a day.
confirm-address = Confirm your address
    .text = You can then get mails, and open the private links that name you.
confirm-my-address = Confirm
address-confirmed = Your address is confirmed
address-not-confirmed = Confirm your address to get notices and the weekly digest.
done-confirmation-mailed = A link is on its way to your address.
your-mails = Mail
field-digest = Weekly digest
    .hint = It comes on Monday morning, with clicks, conversions and top links.
field-notices = Notices
    .hint = They tell you of broken destinations and other things that need you.
mailed-to = It is being mailed to { $value }.
not-mailed-to = It has not been mailed, so pass it on to { $value }.
back-end-mail = Mail
mails-waiting = Waiting: { $value }
no-mails-waiting = None has failed
