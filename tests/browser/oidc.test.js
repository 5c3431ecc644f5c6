// Signing in through a real OpenID Connect provider.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import Provider from "oidc-provider";

import { launchBrowser, newPage, startHoplet, startSite } from "./support.js";

/** The second lets the people whom it names sign up. */
let hoplet, admitting, issuer, browser;
/** Whom the provider signs in next, and what happens to the request on its way there. */
let person, tamper;

before(async () => {
  issuer = await startSite();
  const client = { HOPLET_OIDC_CLIENT_ID: "hoplet", HOPLET_OIDC_CLIENT_SECRET: "secret" };
  hoplet = await startHoplet({ HOPLET_OIDC_ISSUER: issuer.url, ...client });
  const allowed = {
    HOPLET_SIGN_UP: "oidc",
    HOPLET_OIDC_ALLOWED_DOMAINS: "@Company.example",
    HOPLET_OIDC_ALLOWED_GROUPS: "partners",
  };
  admitting = await startHoplet({ HOPLET_OIDC_ISSUER: issuer.url, ...client, ...allowed });
  const provider = new Provider(issuer.url, {
    clients: [
      {
        client_id: "hoplet",
        client_secret: "secret",
        redirect_uris: [hoplet, admitting].map(({ url }) => `${url}/-/oidc/callback`),
      },
    ],
    claims: { email: ["email", "email_verified"], groups: ["groups"] },
    cookies: { keys: ["tests"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => person }),
  });
  const serveProvider = provider.callback();
  issuer.on("request", async (request, response) => {
    const url = new URL(request.url, issuer.url);
    if (url.pathname === "/auth") tamper(url.searchParams);
    request.url = url.pathname + url.search;
    if (!url.pathname.startsWith("/interaction/")) return serveProvider(request, response);
    const grant = new provider.Grant({ accountId: person.sub, clientId: "hoplet" });
    grant.addOIDCScope("openid email groups");
    const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  issuer?.close();
  await hoplet.stop();
  await admitting.stop();
});

/** Gives the page at which it ends, and whether the browser has a session there. */
async function signIn(
  t,
  claims,
  { from = `${hoplet.url}/-/sign-in`, change = () => {}, page } = {},
) {
  [person, tamper] = [{ sub: claims.email, email_verified: true, ...claims }, change];
  page ??= await newPage(t, browser);
  await page.goto(from);
  await Promise.all([page.waitForEvent("load"), page.click("text=single sign-on")]);
  const hasSession = (await page.context().cookies()).some(
    (cookie) => cookie.name === "hoplet_session",
  );
  return { text: await page.textContent("body"), hasSession };
}

function expectRefusal({ text, hasSession }, cause) {
  assert.match(text, cause);
  assert.equal(hasSession, false);
}

test("a user whom an administrator made signs in, and is known by subject from then on", async (t) => {
  hoplet.run("user", "create", "ada@example.com");
  assert.match(
    (await signIn(t, { sub: "1", email: "Ada@example.com" })).text,
    /ada@example.com.*Sign out/s,
  );
  assert.match(
    (await signIn(t, { sub: "1", email: "married@example.com" })).text,
    /ada@example.com.*Sign out/s,
  );
  expectRefusal(await signIn(t, { sub: "2", email: "ada@example.com" }), /another identity/);
});

test("a wrong state, a wrong nonce and an unverified address are refused", async (t) => {
  const email = "bob@example.com";
  hoplet.run("user", "create", email);
  expectRefusal(
    await signIn(t, { email }, { change: (query) => query.set("state", "other") }),
    /state is wrong/,
  );
  expectRefusal(
    await signIn(t, { email }, { change: (query) => query.set("nonce", "other") }),
    /nonce/,
  );
  expectRefusal(await signIn(t, { email, email_verified: false }), /has not verified that/);
  expectRefusal(await signIn(t, { email, email_verified: undefined }), /has not verified that/);
  assert.ok((await signIn(t, { email })).hasSession);
});

test("a stranger needs an invitation while sign-up is closed", async (t) => {
  const email = "cy@example.com";
  expectRefusal(await signIn(t, { email }), /sign-up is closed/);
  assert.ok(
    (await signIn(t, { email }, { from: hoplet.run("workspace", "invite", "--as", "editor") }))
      .hasSession,
  );
  assert.match(hoplet.run("workspace", "members"), /cy@example.com\s+editor/);
});

test("sign-up through the provider admits an allowed domain or group, and no stranger", async (t) => {
  const from = `${admitting.url}/-/sign-in`;
  expectRefusal(
    await signIn(t, { email: "eve@mail.example", groups: ["others"] }, { from }),
    /neither your e-mail domain/,
  );
  assert.ok((await signIn(t, { email: "fay@company.example" }, { from })).hasSession);
  assert.ok(
    (await signIn(t, { email: "gil@agency.example", groups: ["others", "partners"] }, { from }))
      .hasSession,
  );
});

test("an account that someone made with the address is joined only from inside it", async (t) => {
  const email = "di@example.com";
  const page = await newPage(t, browser);
  await page.goto(hoplet.run("workspace", "invite", "--as", "viewer"));
  await page.getByLabel("E-mail address").fill(email);
  await page.getByLabel("Choose a password").fill("correct horse battery");
  await page.click("text=Create account");
  await page.waitForURL("**/app/1/links");

  expectRefusal(await signIn(t, { email }), /with its password first/);
  await signIn(t, { email }, { page, from: `${hoplet.url}/app/1/account` });
  assert.ok((await signIn(t, { email })).hasSession);
});

test("single sign-on leaves a required second factor to the provider", async (t) => {
  hoplet.run("user", "create", "tess@example.com");
  hoplet.run("user", "edit", "tess@example.com", "--must-use-two-factor=on");
  const page = await newPage(t, browser);
  await signIn(t, { email: "tess@example.com" }, { page });
  await page.waitForURL("**/app/*/links");
  await page.goto(page.url().replace(/links$/, "account"));
  assert.match(await page.textContent("main"), /your provider takes care of this/);
});
