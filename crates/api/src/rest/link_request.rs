//! A link's fields as they are sent.

use hoplet_domain::{
    GuardChanges, LinkChanges, LinkDraft, NewPassword, RoutingChanges, Rule, Utm, UtmChanges,
    Variant, present,
};
use jiff::Timestamp;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

/// Declares a request with the fields that a create and an edit share, after its own.
/// `serde`'s `flatten` would lose both the refusal of unknown fields and the name of a faulty one.
macro_rules! link_request {
    ($(#[$attribute:meta])* struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub(super) struct $name {
            $($own)*
            /// At most 512 characters.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>, max_length = 512)]
            title: Option<Option<String>>,
            /// At most 32, of 64 characters each. Letter case does not tell tags apart.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<String>>, max_items = 32)]
            tags: Option<Option<Vec<String>>>,
            /// From this time on the link answers 410. It must be in the future; null means never.
            #[serde(default, deserialize_with = "present_time")]
            #[schema(value_type = Option<String>, format = DateTime)]
            expires_at: Option<Option<Timestamp>>,
            /// Until this time the link answers 404.
            #[serde(default, deserialize_with = "present_time")]
            #[schema(value_type = Option<String>, format = DateTime)]
            active_from: Option<Option<Timestamp>>,
            /// Where visitors go once the link has expired or is used up.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>)]
            fallback_url: Option<Option<String>>,
            /// 301, 302 (the default), 307 or 308.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<u16>, minimum = 301, maximum = 308)]
            redirect_status: Option<Option<i64>>,
            /// How long browsers and proxies may keep the redirect. Visits that they answer are not counted.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<u32>, maximum = 31536000)]
            cache_seconds: Option<Option<i64>>,
            /// Whether the visitor's query is appended to the destination's. The default is true.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<bool>)]
            forward_query: Option<Option<bool>>,
            /// `clicks` (the default), `none`, or `engagement`, which appends a click id for the script.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>, pattern = "^(none|clicks|engagement)$")]
            tracking: Option<Option<String>>,
            /// A page shows the destination, and the visitor goes on from there.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<bool>)]
            interstitial: Option<Option<bool>>,
            /// `public` (the default), or `private` for the workspace's members and `allowedUsers`.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>, pattern = "^(public|private)$")]
            visibility: Option<Option<String>>,
            /// The e-mail addresses of users who may open a private link.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<String>>, max_items = 200)]
            allowed_users: Option<Option<Vec<String>>>,
            /// Visitors must enter it. Only a hash is stored.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>, format = Password, max_length = 256)]
            password: Option<Option<String>>,
            /// After so many clicks the link answers 410, or goes to its fallback.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<u64>, minimum = 1)]
            max_clicks: Option<Option<i64>>,
            /// Every visitor must press a button, which mail scanners do not. A new link with `maxClicks` 1 has it by default.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<bool>)]
            confirm: Option<Option<bool>>,
            /// Further names: a code on the link's domain, or a short URL on another. One that is removed answers 410.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<String>>, max_items = 100)]
            aliases: Option<Option<Vec<String>>>,
            /// Whether what follows the code in a visited path is appended to the destination's path.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<bool>)]
            forward_path: Option<Option<bool>>,
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Utm>)]
            utm: Option<Option<UtmChanges>>,
            /// The first that matches the visitor gives the destination.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<Rule>>, max_items = 50)]
            rules: Option<Option<Vec<Rule>>>,
            /// They share the visitors whom no rule matches, in place of `url`.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<Variant>>, max_items = 20)]
            variants: Option<Option<Vec<Variant>>>,
        }

        impl $name {
            fn take_changes(&mut self) -> LinkChanges {
                LinkChanges {
                    url: self.url.take(),
                    title: self.title.take(),
                    tags: self.tags.take(),
                    expires_at: self.expires_at,
                    active_from: self.active_from,
                    fallback_url: self.fallback_url.take(),
                    redirect_status: self.redirect_status,
                    cache_seconds: self.cache_seconds,
                    forward_query: self.forward_query,
                    tracking: self.tracking.take(),
                    interstitial: self.interstitial,
                    guards: GuardChanges {
                        visibility: self.visibility.take(),
                        allowed_users: self.allowed_users.take(),
                        password: self.password.take().map(|typed| typed.as_deref().map(NewPassword::typed)),
                        max_clicks: self.max_clicks,
                        confirm: self.confirm,
                    },
                    routing: RoutingChanges {
                        rules: self.rules.take(),
                        variants: self.variants.take(),
                        utm: self.utm.take(),
                        forward_path: self.forward_path,
                    },
                    aliases: self.aliases.take(),
                    ..LinkChanges::default()
                }
            }
        }
    };
}

link_request! {
    struct CreateLinkRequest {
        /// The destination, with its scheme. It is kept byte for byte, up to 8,192 bytes.
        #[serde(default, deserialize_with = "present")]
        #[schema(value_type = String, required = true, example = "https://example.com/long")]
        url: Option<Option<String>>,
        /// A code of your choice, which matches in any letter case.
        #[schema(max_length = 128)]
        alias: Option<String>,
        /// The link's domain, if it is not the default one.
        domain: Option<String>,
        /// `short` (the default), `readable` for print and speech, or `secret`.
        #[schema(pattern = "^(short|readable|secret)$")]
        code_style: Option<String>,
        /// Return the link that has the same destination and options, if there is one.
        reuse: Option<bool>,
    }
}

link_request! {
    /// An absent field keeps its value, and null clears it.
    struct EditLinkRequest {
        /// The new destination.
        #[serde(default, deserialize_with = "present")]
        #[schema(value_type = String, required = false)]
        url: Option<Option<String>>,
        /// Added to the tags that the link has.
        add_tags: Option<Vec<String>>,
        remove_tags: Option<Vec<String>>,
        /// Added to the further names that the link has.
        add_aliases: Option<Vec<String>>,
        remove_aliases: Option<Vec<String>>,
    }
}

impl From<CreateLinkRequest> for LinkDraft {
    fn from(mut request: CreateLinkRequest) -> Self {
        Self {
            options: request.take_changes(),
            domain: request.domain,
            alias: request.alias,
            code_style: request.code_style,
            reuse: request.reuse.unwrap_or_default(),
        }
    }
}

impl From<EditLinkRequest> for LinkChanges {
    fn from(mut request: EditLinkRequest) -> Self {
        let lists = [
            &mut request.add_tags,
            &mut request.remove_tags,
            &mut request.add_aliases,
            &mut request.remove_aliases,
        ];
        let [add_tags, remove_tags, add_aliases, remove_aliases] =
            lists.map(|list| list.take().unwrap_or_default());
        Self {
            add_tags,
            remove_tags,
            add_aliases,
            remove_aliases,
            ..request.take_changes()
        }
    }
}

pub(super) fn present_time<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Option<Timestamp>>, D::Error> {
    let parse = |text: String| {
        let expected = "is not a time with an offset, such as 2030-01-31T12:00:00Z, up to 9999-12-30; null means none";
        let time = text.parse().ok().filter(|_| !text.starts_with(['-', '+']));
        time.ok_or_else(|| D::Error::custom(format!("{text:?} {expected}")))
    };
    Option::deserialize(input)?.map(parse).transpose().map(Some)
}
