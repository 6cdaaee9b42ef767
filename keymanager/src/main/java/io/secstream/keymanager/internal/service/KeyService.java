package io.secstream.keymanager.internal.service;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.KeyStoreException;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.AuditReply;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StatusReply;
import io.secstream.protocol.internal.wire.StoredGroup;
import io.secstream.protocol.internal.wire.TokenReply;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The key manager apart from its network: it knows callers, and answers each route. Thread-safe.
 */
public final class KeyService {
  /** One route with what answers it. */
  public record Endpoint(Route<?, ?> route, Answering answering) {}

  /** Answers the bytes of a call, or throws {@link KeyServiceException}. */
  public interface Answering {
    /** If it may and does call {@code holdBack}, there is a better answer once that completes. */
    MessageLite answer(
        Caller caller, byte[] request, @Nullable Consumer<CompletableFuture<?>> holdBack);
  }

  private interface Job<Q, A> {
    A answer(Caller caller, Q request, @Nullable Consumer<CompletableFuture<?>> holdBack);
  }

  private final Map<String, Endpoint> endpoints = new HashMap<>();
  private final Parts parts;
  private final KeyStore store;
  private final Ledger ledger;
  private final Rotations rotations;
  private final Upkeep upkeep;
  private final Policies policies;

  /** One that calls no history service. */
  public KeyService(
      KeyStore store,
      Cloud cloud,
      URI url,
      Duration certificateLifetime,
      Runnable authorityChanged) {
    this(store, cloud, url, certificateLifetime, authorityChanged, null);
  }

  /**
   * Sets the service up on an open store.
   *
   * @param url where callers reach it, for tokens
   * @param authorityChanged called before any certificate of a new authority is announced
   * @param history where the history service is, if there is one
   */
  public KeyService(
      KeyStore store,
      Cloud cloud,
      URI url,
      Duration certificateLifetime,
      Runnable authorityChanged,
      @Nullable HistoryAddress history) {
    this.store = store;
    this.parts = Parts.of(store, cloud, certificateLifetime, history);
    Tables tables = new Tables(parts);
    Destruction destruction = new Destruction(parts);
    Postings postings = new Postings(parts);
    this.ledger = new Ledger(parts);
    this.rotations = new Rotations(parts, ledger, tables);
    this.policies = new Policies(parts, ledger);
    this.upkeep = new Upkeep(parts, ledger, rotations, destruction, policies, postings);
    Enrolments enrolments = new Enrolments(parts, url);
    serveCertificates(enrolments, new Trust(parts), authorityChanged);
    serveKeys(new Bundles(parts), enrolments);
    serveApps(new Registrations(parts), tables);
    serveRotation(new Membership(parts, rotations), destruction);
    serveHistory(new HistoryKeys(parts, ledger), new SharingDesk(parts, policies, postings));
    serveRecords(new StatusSurvey(parts));
  }

  public Optional<Endpoint> endpoint(String path) {
    return Optional.ofNullable(endpoints.get(path));
  }

  /** Says who shows the certificate, and throws unless they may call the route. */
  public Caller authorize(Route<?, ?> route, @Nullable X509Certificate certificate) {
    if (route.roles().isEmpty()) {
      return Caller.STRANGER;
    }
    if (certificate == null) {
      throw Reason.UNKNOWN_CALLER.because(
          "this call needs a certificate of the key manager's authority");
    }
    Caller caller = parts.credentials().authenticate(certificate);
    if (!route.roles().contains(caller.role())) {
      throw Reason.FORBIDDEN.because(
          "%s may not call '%s'".formatted(caller.actor(), route.name()));
    }
    if (!route.equals(Route.STATUS)) {
      // The ledger may say that this very caller is revoked.
      store.run(() -> Ledger.requireRead(store));
    }
    return caller;
  }

  /** Gives operators a console. Call it before taking calls. */
  public void serve(ConsolePages pages) {
    on(Route.CONSOLE, (operator, request) -> pages.answer(request, new OperatorDesk(operator)));
  }

  /** Reads the ledger, if Kafka answers. Call it before taking calls. */
  public void catchUp() {
    upkeep.catchUp();
  }

  /** Does what is due. Call it about once a second. */
  public void keepUp() {
    upkeep.round();
  }

  /**
   * Does what is due with the history service. Call it every few seconds, on a thread of its own.
   */
  public void keepHistoryUp() {
    upkeep.historyRound();
  }

  private void serveCertificates(Enrolments enrolments, Trust trust, Runnable authorityChanged) {
    on(
        Route.TOKENS,
        (caller, request) -> {
          TokenReply tokens = enrolments.tokens(caller, request);
          // So that they can be spent at once.
          if (tokens.getNewGroupsCount() > 0 || request.getReplace()) {
            upkeep.round();
          }
          return tokens;
        });
    on(Route.ENROL, (stranger, request) -> enrolments.enrol(request));
    on(Route.RENEW, parts.credentials()::renew);
    on(Route.SIGN, trust::sign);
    on(
        Route.REPLACE,
        (caller, request) -> {
          Report report = trust.replace(caller, request);
          authorityChanged.run();
          trust.announce();
          return report;
        });
  }

  private void serveKeys(Bundles bundles, Enrolments enrolments) {
    onHolding(Route.BUNDLE, bundles::forDevice);
    SealedBundles sealed = new SealedBundles(store, bundles, enrolments);
    on(Route.SEALED_BUNDLE, (stranger, ask) -> sealed.answer(ask));
    on(Route.TRUSTED_KEYS, (worker, request) -> bundles.forTrustedTier(request));
    on(
        Route.PLAY,
        (caller, request) -> {
          App app = bundles.addPlayed(caller, request);
          if (store.call(
              () ->
                  parts.registry().groups(app).stream().anyMatch(StoredGroup::getRotationWanted))) {
            rotations.advance(app);
          }
          return bundles.forPlayed(app, request);
        });
  }

  private void serveApps(Registrations registrations, Tables tables) {
    on(Route.APP, (caller, request) -> registrations.describe(request));
    on(
        Route.REGISTER,
        (caller, definition) -> {
          App app = registrations.register(caller, definition);
          rotations.advance(app);
          parts.errands().runFor(app);
          policies.offer(app);
          return Nothing.getDefaultInstance();
        });
    on(
        Route.UPGRADE,
        (caller, definition) -> {
          ledger.catchUp();
          App app = registrations.upgrade(caller, definition);
          parts.errands().writeLedger();
          rotations.advance(app);
          policies.offer(app);
          return Nothing.getDefaultInstance();
        });
    on(
        Route.TABLE,
        (caller, table) -> {
          App app = app(table.getApp());
          ledger.catchUp();
          app.inTurn(
              () -> {
                tables.add(caller, app, table);
                try {
                  tables.publishPending(app);
                } catch (KeyServiceException e) {
                  throw e.reason()
                      .because(
                          e.getMessage()
                              + "; the table is stored, and the key manager keeps trying",
                          e);
                }
              });
          return Nothing.getDefaultInstance();
        });
  }

  private void serveRotation(Membership membership, Destruction destruction) {
    on(
        Route.ROTATE,
        (caller, request) -> withPolicy(rotations.rotate(caller, request), app(request.getApp())));
    on(Route.MOVE, membership::move);
    on(
        Route.REVOKE,
        (caller, request) -> {
          Report report = membership.revoke(caller, request);
          if (request.getRole() != Role.DEVICE) {
            store.call(parts.registry()::apps).forEach(policies::offer);
          }
          return report;
        });
    on(
        Route.DESTROY,
        (caller, request) -> {
          App app = app(request.getApp());
          return withPolicy(destruction.destroy(caller, app, request), app);
        });
  }

  private Report withPolicy(Report report, App app) {
    return policies
        .offer(app)
        .map(
            reason ->
                report.toBuilder()
                    .addLines("The history service has yet to hear of it, since " + reason + ".")
                    .build())
        .orElse(report);
  }

  private void serveHistory(HistoryKeys keys, SharingDesk sharing) {
    on(Route.HISTORY, (caller, request) -> keys.describe(request));
    on(Route.HISTORY_KEY, (worker, request) -> keys.open(request));
    on(Route.GRANT, sharing::grant);
    on(Route.UNSHARE, sharing::unshare);
    on(Route.MEMBERS, sharing::change);
  }

  private void serveRecords(StatusSurvey survey) {
    on(
        Route.STATUS,
        (caller, request) ->
            StatusReply.newBuilder()
                .setJson(store.call(() -> survey.take(request, upkeep.problems())).toJson())
                .build());
    on(
        Route.AUDIT,
        (caller, request) ->
            AuditReply.newBuilder()
                .addAllEntries(store.call(() -> store.auditFrom(request.getFrom())))
                .build());
    on(Route.BACKUP, new Backups(store, parts.errands())::answer);
  }

  private App app(String name) {
    return store.call(() -> parts.registry().app(name));
  }

  private <Q extends MessageLite, A extends MessageLite> void on(
      Route<Q, A> route, BiFunction<Caller, Q, A> job) {
    onHolding(route, (caller, request, holdBack) -> job.apply(caller, request));
  }

  private <Q extends MessageLite, A extends MessageLite> void onHolding(
      Route<Q, A> route, Job<Q, A> job) {
    Answering answering =
        (caller, bytes, holdBack) -> {
          try {
            return job.answer(caller, route.request().parseFrom(bytes), holdBack);
          } catch (InvalidProtocolBufferException e) {
            throw Reason.INVALID.because("the body is no request for '" + route.name() + "'");
          } catch (FormatException | HistoryException e) {
            throw Reason.INVALID.because(String.valueOf(e.getMessage()));
          } catch (KeyStoreException e) {
            throw Reason.FAILED.because(String.valueOf(e.getMessage()), e);
          }
        };
    endpoints.put(route.path(), new Endpoint(route, answering));
  }

  private final class OperatorDesk implements ConsolePages.Desk {
    private final Caller operator;

    OperatorDesk(Caller operator) {
      this.operator = operator;
    }

    @Override
    public String operator() {
      return operator.name();
    }

    @Override
    public <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request) {
      if (!route.roles().contains(operator.role())) {
        throw Reason.FORBIDDEN.because("the console may not call '" + route.name() + "'");
      }
      MessageLite answer =
          endpoint(route.path())
              .orElseThrow()
              .answering()
              .answer(operator, request.toByteArray(), null);
      try {
        return route.answer().parseFrom(answer.toByteString());
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException("a route's answer is of its own type", e);
      }
    }
  }
}
