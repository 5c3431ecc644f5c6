mail-footer = { $site }，{ $dashboard }
mail-footer-optional =
    { $site }，{ $dashboard }
    您可以在其中的“账户”页面关闭这类邮件。
mail-administrator = 管理员
mail-invitation = 邀请您加入 { $site }
    .text =
        { $inviter } 邀请您加入 { $site } 上的工作区“{ $workspace }”。

        请在 7 天内打开此链接加入：
        { $url }

        如果您不认识邀请人，可以忽略这封邮件。
mail-reset = 为 { $site } 设置新密码
    .text =
        有人为您在 { $site } 的账户申请了新密码。

        请在一天内打开此链接进行设置：
        { $url }

        如果不是您本人操作，请忽略这封邮件，密码不会改变。
mail-confirmation = 确认您在 { $site } 的邮箱
    .text =
        请在一天内打开此链接，确认该邮箱属于您在 { $site } 的账户：
        { $url }

        如果您没有该账户，可以忽略这封邮件。
mail-broken-link = { $site }：目标地址失效
    .text = 链接 { $url } 指向的页面无法访问（{ $cause }）。您可以为它更换目标地址。
mail-failing-webhook = { $site }：Webhook 投递失败
    .text = { $host } 的 Webhook 未能接收事件（{ $cause }）。日志位于“设置”的 Webhook 页面。
mail-abuse-report = { $site }：有链接被举报
    .text = 有访客举报了代码为“{ $code }”的链接。举报位于“管理”页面。
mail-failed-backup = { $site }：备份失败
    .text = 定时备份失败（{ $cause }）。Hoplet 会继续尝试，状态见“管理”页面。
mail-failed-certificate = { $site }：未能获取证书
    .text = 为 { $host } 申请证书失败（{ $cause }）。Hoplet 会继续尝试，并继续使用现有证书。详见“设置”的域名页面。
mail-digest = 您在 { $site } 的一周
    .text =
        以下是 { $from } 至 { $to } 的数据。

        { $sections }
digest-no-clicks = 本周和上一周您的链接都没有点击。
digest-line = { $name }：{ $now }（上一周：{ $before }）
digest-clicks = 点击
digest-conversions = 转化
digest-revenue = 收入
digest-top-links = 热门链接：
forgot-password = 忘记密码？
    .text = 我们会发送一封邮件，内含设置新密码的链接。
ask-for-reset = 请联系管理员
    .text = 本服务器不发送邮件。管理员可以为您生成设置新密码的链接。
mail-me-a-link = 发送链接
reset-requested = 请查收邮件
    .text = 如果 { $email } 有使用密码的账户，链接已发出，一天内有效。
confirm-address = 确认邮箱
    .text = 确认后即可接收邮件，并打开指定给您的私密链接。
confirm-my-address = 确认
address-confirmed = 邮箱已确认
address-not-confirmed = 确认邮箱后即可接收通知和每周摘要。
done-confirmation-mailed = 链接已发送到您的邮箱。
your-mails = 邮件
field-digest = 每周摘要
    .hint = 每周一早上发送，包含点击、转化和热门链接。
field-notices = 通知
    .hint = 在目标地址失效或有其他事项需要处理时通知您。
mailed-to = 正在发送至 { $value }。
not-mailed-to = 未通过邮件发送，请自行转交给 { $value }。
back-end-mail = 邮件
mails-waiting = 等待发送：{ $value }
no-mails-waiting = 没有失败的邮件
