#include "https.h"

#include <stdio.h>
#include <strings.h>

#include <openssl/ssl.h>

enum {
  CONNECT_SECONDS = 10,
  /* Longer than the server holds an answer back. */
  PATIENCE_SECONDS = 90,
  MOST_ANSWER_BYTES = 16 << 20,
  MOST_URL_BYTES = 512,
  HTTP_OK = 200,
  HTTP_REVOKED = 410,
  HTTP_FAILED = 500
};

static const char SCHEME[] = "https://";
static const char RENEW_HEADER[] = "SecStream-Renew:";

static X509 *pinned_link(const sl_https *https, X509_STORE_CTX *check) {
  STACK_OF(X509) *chain = X509_STORE_CTX_get0_untrusted(check);
  for (int i = 0; i < sk_X509_num(chain); i++) {
    X509 *link = sk_X509_value(chain, i);
    uint8_t digest[SECSTREAM_HASH_BYTES];
    /* Never the server's own: anyone can put the authority's public key into a certificate. */
    if (X509_cmp(link, X509_STORE_CTX_get0_cert(check)) != 0 && sl_digest_of_key(link, digest) &&
        memcmp(digest, https->identity.authority, sizeof digest) == 0) {
      return link;
    }
  }
  return NULL;
}

/* libcurl checks the host's name afterwards, before it sends anything. */
static int check_chain(X509_STORE_CTX *check, void *context) {
  sl_https *https = context;
  X509 *anchor = pinned_link(https, check);
  STACK_OF(X509) *anchors = sk_X509_new_null();
  bool trusted = false;
  if (anchor != NULL && anchors != NULL && sk_X509_push(anchors, anchor) > 0) {
    X509_STORE_CTX_set0_trusted_stack(check, anchors);
    /* After the authority has been replaced, the anchor is signed by its forerunner. */
    X509_STORE_CTX_set_flags(check, X509_V_FLAG_PARTIAL_CHAIN | X509_V_FLAG_TRUSTED_FIRST);
    trusted = X509_verify_cert(check) == 1;
    X509_STORE_CTX_set0_trusted_stack(check, NULL);
  } else {
    X509_STORE_CTX_set_error(check, X509_V_ERR_CERT_UNTRUSTED);
  }
  sk_X509_free(anchors);
  https->certificate_error = trusted ? X509_V_OK : X509_STORE_CTX_get_error(check);
  return trusted;
}

static CURLcode set_up_tls(CURL *call, void *tls, void *context) {
  (void)call;
  sl_https *https = context;
  SSL_CTX_set_cert_verify_callback(tls, check_chain, https);
  const sl_identity *identity = &https->identity;
  return identity->certificate == NULL ||
                 SSL_CTX_use_cert_and_key(tls, identity->certificate, identity->key, NULL, 1) == 1
             ? CURLE_OK
             : CURLE_SSL_CERTPROBLEM;
}

static size_t take_body(const char *bytes, size_t size, size_t count, void *context) {
  sl_buffer *body = context;
  size_t length = size * count;
  return length <= MOST_ANSWER_BYTES - body->length && sl_append(body, bytes, length) ? length : 0;
}

static size_t take_header(const char *line, size_t size, size_t count, void *context) {
  size_t length = size * count;
  if (length >= strlen(RENEW_HEADER) &&
      strncasecmp(line, RENEW_HEADER, strlen(RENEW_HEADER)) == 0) {
    *(bool *)context = true;
  }
  return length;
}

static bool secure(CURL *call, sl_https *https) {
  curl_easy_setopt(call, CURLOPT_CAINFO, NULL);
  curl_easy_setopt(call, CURLOPT_CAPATH, NULL);
  /* A resumed session would go on under a certificate that has been renewed. */
  curl_easy_setopt(call, CURLOPT_SSL_SESSIONID_CACHE, 0L);
  curl_easy_setopt(call, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
  curl_easy_setopt(call, CURLOPT_SSL_CTX_DATA, https);
  return curl_easy_setopt(call, CURLOPT_SSL_CTX_FUNCTION, set_up_tls) == CURLE_OK;
}

static bool prepare(CURL *call, const char *url, const sl_buffer *request, sl_answer *answer) {
  curl_easy_setopt(call, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(call, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
  curl_easy_setopt(call, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
  curl_easy_setopt(call, CURLOPT_TIMEOUT, (long)PATIENCE_SECONDS);
  curl_easy_setopt(call, CURLOPT_POSTFIELDSIZE, (long)request->length);
  curl_easy_setopt(call, CURLOPT_POSTFIELDS, request->length == 0 ? "" : (char *)request->data);
  curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(call, CURLOPT_WRITEDATA, &answer->body);
  curl_easy_setopt(call, CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(call, CURLOPT_HEADERDATA, &answer->renew);
  return curl_easy_setopt(call, CURLOPT_PROXY, "") == CURLE_OK &&
         curl_easy_setopt(call, CURLOPT_URL, url) == CURLE_OK;
}

static CURLcode perform(const sl_https *https, CURL *call) {
  if (curl_multi_add_handle(https->pool, call) != CURLM_OK) {
    return CURLE_OUT_OF_MEMORY;
  }
  struct curl_waitfd stop = {.fd = https->stop, .events = CURL_WAIT_POLLIN};
  int running = 0;
  while (curl_multi_perform(https->pool, &running) == CURLM_OK && running > 0 &&
         curl_multi_poll(https->pool, &stop, https->stop >= 0, 1000, NULL) == CURLM_OK &&
         stop.revents == 0) {
  }
  const CURLMsg *outcome = curl_multi_info_read(https->pool, &running);
  CURLcode code = outcome == NULL ? CURLE_ABORTED_BY_CALLBACK : outcome->data.result;
  curl_multi_remove_handle(https->pool, call);
  return code;
}

static secstream_status broken(const sl_https *https, CURLcode code, secstream_linux_error *error) {
  const char *url = (const char *)https->url.data;
  int fault = https->certificate_error;
  if (fault == X509_V_ERR_CERT_NOT_YET_VALID || fault == X509_V_ERR_CERT_HAS_EXPIRED) {
    return SL_FAIL(error, SECSTREAM_UNREACHABLE,
                   "the certificate of %s is not valid now; check this machine's clock", url);
  }
  if (fault != X509_V_OK || code == CURLE_PEER_FAILED_VERIFICATION) {
    return SL_FAIL(
        error, SECSTREAM_REFUSED,
        "the server at %s is not the key manager of this certificate or token (%s)", url,
        fault == X509_V_OK ? "it has another name" : X509_verify_cert_error_string(fault));
  }
  if (code == CURLE_COULDNT_CONNECT) {
    return SL_FAIL(error, SECSTREAM_UNREACHABLE,
                   "no key manager answers at %s; start it with 'secstream keys serve'", url);
  }
  return SL_FAIL(error, SECSTREAM_UNREACHABLE, "the call to the key manager at %s failed (%s)", url,
                 curl_easy_strerror(code));
}

static secstream_status refused(long code, const sl_buffer *body, secstream_linux_error *error) {
  const char *reason = body->length == 0 ? "the key manager refused the call" : (char *)body->data;
  sl_describe(error, "%.*s", (int)strcspn(reason, "\r\n"), reason);
  if (code == HTTP_REVOKED) {
    return SECSTREAM_REVOKED;
  }
  return code >= HTTP_FAILED ? SECSTREAM_UNREACHABLE : SECSTREAM_REFUSED;
}

secstream_status sl_https_open(sl_https *https, secstream_bytes url, int stop,
                               secstream_linux_error *error) {
  *https = (sl_https){.stop = stop};
  if (url.length <= strlen(SCHEME) || url.length > MOST_URL_BYTES ||
      memcmp(url.data, SCHEME, strlen(SCHEME)) != 0) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "the key manager's address must be written as https://HOST:PORT");
  }
  const char *tls = curl_version_info(CURLVERSION_NOW)->ssl_version;
  if (tls == NULL || strncmp(tls, "OpenSSL", strlen("OpenSSL")) != 0) {
    return SL_FAIL(error, SECSTREAM_PLATFORM_FAILED, "libcurl must be one that uses OpenSSL");
  }
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
    return SL_FAIL(error, SECSTREAM_PLATFORM_FAILED, "libcurl cannot start");
  }
  if (!sl_append(&https->url, url.data, url.length)) {
    curl_global_cleanup();
    return SL_OUT_OF_MEMORY(error);
  }
  return SECSTREAM_OK;
}

void sl_https_hang_up(sl_https *https) {
  if (https->pool != NULL) {
    curl_multi_cleanup(https->pool);
    https->pool = NULL;
  }
}

void sl_https_close(sl_https *https) {
  sl_https_hang_up(https);
  if (https->url.length > 0) {
    curl_global_cleanup();
  }
  sl_discard(&https->url);
  sl_identity_free(&https->identity);
}

secstream_status sl_https_post(sl_https *https, const char *route, const sl_buffer *request,
                               sl_answer *answer, secstream_linux_error *error) {
  const char *server = (const char *)https->url.data;
  size_t origin = strlen(SCHEME) + strcspn(server + strlen(SCHEME), "/?#");
  char url[2 * MOST_URL_BYTES];
  (void)snprintf(url, sizeof url, "%.*s/v1/%s", (int)origin, server, route);
  https->pool = https->pool != NULL ? https->pool : curl_multi_init();
  https->certificate_error = X509_V_OK;
  CURL *call = curl_easy_init();
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/x-protobuf");
  CURLcode code = CURLE_OUT_OF_MEMORY;
  long http_status = 0;
  if (https->pool != NULL && call != NULL && headers != NULL && !request->failed &&
      secure(call, https) && prepare(call, url, request, answer)) {
    curl_easy_setopt(call, CURLOPT_HTTPHEADER, headers);
    code = perform(https, call);
    curl_easy_getinfo(call, CURLINFO_RESPONSE_CODE, &http_status);
  }
  curl_easy_cleanup(call);
  curl_slist_free_all(headers);
  if (code != CURLE_OK) {
    return broken(https, code, error);
  }
  return http_status == HTTP_OK ? SECSTREAM_OK : refused(http_status, &answer->body, error);
}
