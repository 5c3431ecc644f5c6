// Signing in with tokens in the shapes that the common identity providers give them.

import assert from "node:assert/strict";
import { generateKeyPairSync, sign } from "node:crypto";
import { after, before, test } from "node:test";

import { PASSWORD, launchBrowser, newPage, startHoplet, startSite } from "./support.js";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

let hoplet, issuer, browser;
/** The claims of the next token, or the error with which the provider answers instead. */
let next, nonce;

function idToken() {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const now = Math.floor(Date.now() / 1000);
  const claims = { iss: issuer.url, aud: "hoplet", iat: now, exp: now + 300, nonce, ...next };
  const content = `${encode({ alg: "RS256" })}.${encode(claims)}`;
  return `${content}.${sign("sha256", Buffer.from(content), privateKey).toString("base64url")}`;
}

function serveProvider(request, response) {
  const { pathname, searchParams } = new URL(request.url, issuer.url);
  const json = (body, status = 200) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  switch (pathname) {
    case "/auth": {
      nonce = searchParams.get("nonce");
      const answer = new URLSearchParams({
        state: searchParams.get("state"),
        ...(next.signInError ?? { code: "code" }),
      });
      return response
        .writeHead(302, { Location: `${searchParams.get("redirect_uri")}?${answer}` })
        .end();
    }
    case "/token":
      if (next.tokenError) return json(next.tokenError, 401);
      return json({ access_token: "access", token_type: "Bearer", id_token: idToken() });
    case "/userinfo":
      return json({ sub: next.sub, ...next.userinfo });
    case "/keys":
      return json({ keys: [publicKey.export({ format: "jwk" })] });
    default:
      return json({
        issuer: issuer.url,
        authorization_endpoint: `${issuer.url}/auth`,
        token_endpoint: `${issuer.url}/token`,
        userinfo_endpoint: `${issuer.url}/userinfo`,
        jwks_uri: `${issuer.url}/keys`,
        response_types_supported: ["code"],
        subject_types_supported: ["public"],
        id_token_signing_alg_values_supported: ["RS256"],
      });
  }
}

before(async () => {
  issuer = await startSite();
  issuer.on("request", serveProvider);
  hoplet = await startHoplet({
    HOPLET_OIDC_ISSUER: issuer.url,
    HOPLET_OIDC_CLIENT_ID: "hoplet",
    HOPLET_OIDC_CLIENT_SECRET: "secret",
    HOPLET_SIGN_UP: "oidc",
    HOPLET_OIDC_ALLOWED_DOMAINS: "example.com",
    HOPLET_OIDC_ALLOWED_GROUPS: "staff",
  });
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  issuer?.close();
  await hoplet.stop();
});

/** Gives the text of the page at which it ends. */
async function signIn(t, claims, page) {
  next = { sub: claims.email ?? "subject", ...claims };
  page ??= await newPage(t, browser);
  await page.goto(`${hoplet.url}/-/oidc`);
  return page.textContent("body");
}

function user(email) {
  return JSON.parse(hoplet.run("user", "list", "--json")).users.find(
    (user) => user.email === email,
  );
}

test("Entra ID vouches for an address with xms_edov", async (t) => {
  hoplet.run("user", "create", "ada@example.com");
  assert.match(await signIn(t, { email: "ada@example.com" }), /has not verified that/);
  assert.match(
    await signIn(t, { email: "ada@example.com", xms_edov: false }),
    /has not verified that/,
  );
  assert.match(await signIn(t, { email: "ada@example.com", xms_edov: true }), /Sign out/);
  assert.match(await signIn(t, { email: "bob@example.com", xms_edov: "1" }), /Sign out/);
  assert.match(await signIn(t, {}), /sent no e-mail address/);
});

test("an address that Authentik or Keycloak has not verified gets an account by its group, and not by its domain", async (t) => {
  const claims = { email: "cy@example.com", email_verified: false };
  assert.match(await signIn(t, claims), /has not verified your/);
  assert.match(await signIn(t, { ...claims, groups: ["staff"] }), /Sign out/);
  assert.equal(user(claims.email).verified, false);
  assert.match(await signIn(t, claims), /Sign out/);
});

test("such an address joins an existing account only from inside it", async (t) => {
  const claims = { email: "di@example.com", email_verified: false, groups: ["staff"] };
  hoplet.run("user", "create", claims.email);
  assert.match(await signIn(t, claims), /has not verified that/);

  const page = await newPage(t, browser);
  await page.goto(hoplet.run("user", "reset", claims.email));
  await page.locator("[type=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.waitForURL("**/links");
  await signIn(t, claims, page);
  assert.match(await signIn(t, claims), /di@example.com.*Sign out/s);
});

test("Zitadel's second audience passes, and another client's token does not", async (t) => {
  const claims = {
    aud: ["hoplet", "project"],
    userinfo: { email: "ed@example.com", email_verified: true },
  };
  assert.match(await signIn(t, { ...claims, azp: "other" }), /another client/);
  assert.match(await signIn(t, claims), /another client/);
  assert.match(
    await signIn(t, { ...claims, aud: ["project"], azp: "hoplet" }),
    /token was refused/,
  );
  assert.match(await signIn(t, { ...claims, azp: "hoplet" }), /ed@example.com.*Sign out/s);
});

test("the provider's error is shown as text, but not one that a link has made up", async (t) => {
  const page = await newPage(t, browser);
  const signInError = { error: "access_denied", error_description: "<b>Not assigned</b>" };
  assert.match(await signIn(t, { signInError }, page), /access_denied: <b>Not assigned<\/b>/);
  await page.goto(`${hoplet.url}/-/oidc/callback?error=Call+this+number`);
  assert.doesNotMatch(await page.textContent("body"), /Call this number/);

  const tokenError = { error: "invalid_client", error_description: "The secret has expired" };
  assert.match(await signIn(t, { tokenError }), /invalid_client: The secret has expired/);
});

test("a session from the provider lasts a day", async (t) => {
  const page = await newPage(t, browser);
  await signIn(t, { email: "fay@example.com", email_verified: true }, page);
  const cookies = await page.context().cookies();
  const token = cookies.find((cookie) => cookie.name === "hoplet_session").value;
  const answer = await fetch(`${hoplet.url}/api/sessions`, { headers: { "X-Api-Key": token } });
  const [session] = (await answer.json()).sessions;
  assert.equal(Math.round((Date.parse(session.expiresAt) - Date.now()) / 3_600_000), 24);
});
