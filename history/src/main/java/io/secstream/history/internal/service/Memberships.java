package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.GroupPostings;
import io.secstream.protocol.internal.wire.GroupRequest;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Nothing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who is in each group: the policy's graph, and then what members have posted since. So a departure
 * counts at once, before the key manager has heard of it. Thread-safe.
 */
final class Memberships {
  private static final String NOTE = "postings";

  /** Departures are taken beyond it. Each bars a member, so they are bounded too. */
  private static final int MAX_PENDING = 1024;

  /**
   * What follows from a policy's groups and the stored postings, of which {@code pending} still
   * count.
   */
  private record View(
      List<GroupGraph> groups,
      ByteString stored,
      Map<String, AccessGraph> graphs,
      List<GroupPosting> pending) {
    AccessGraph graphOf(String group, Bearer member) {
      AccessGraph graph = graphs.get(group);
      if (graph == null) {
        throw AccessGraph.noMemberOf(group);
      }
      var unused = graph.member(member.signer());
      return graph;
    }
  }

  private record State(HistoryPolicy policy, View view) {
    Grants grantsOf(Bearer bearer) {
      return new Grants(
          policy,
          bearer.signer(),
          view.graphs().values().stream()
              .filter(graph -> graph.has(bearer.signer()))
              .map(AccessGraph::name)
              .collect(Collectors.toSet()));
    }
  }

  private final Policies policies;

  /** Kept, since checking the postings takes pairings. */
  private final Map<String, View> views = new ConcurrentHashMap<>();

  Memberships(Policies policies) {
    this.policies = policies;
  }

  Grants grantsOf(Bearer bearer) {
    return stateOf(bearer.app()).grantsOf(bearer);
  }

  GroupPostings pending(String app) {
    State state = stateOf(app);
    return GroupPostings.newBuilder()
        .addAllPostings(state.view().pending())
        .setPolicySerial(state.policy().getSerial())
        .build();
  }

  GroupGraph describe(Bearer bearer, GroupRequest request) {
    State state = stateOf(bearer.app());
    String name =
        request.hasShelf()
            ? state.grantsOf(bearer).require(request.getShelf()).getGroup()
            : request.getGroup();
    if (request.hasShelf() && name.isEmpty()) {
      return GroupGraph.getDefaultInstance();
    }
    GroupCharter charter = state.view().graphOf(name, bearer).charter();
    GroupGraph known =
        state.view().groups().stream()
            .filter(group -> AccessGraph.charterOf(group).getGroup().equals(charter.getGroup()))
            .findAny()
            .orElseThrow();
    List<GroupPosting> since =
        state.view().pending().stream().filter(posting -> posting.getGroup().equals(name)).toList();
    GroupGraph.Builder answer = known.toBuilder().clearKeys();
    // The key manager's comes first, since a member may have sealed anything.
    Stream.concat(known.getKeysList().stream(), since.stream().map(GroupPosting::getKey))
        .filter(
            key ->
                key.getMember().equals(bearer.signer())
                    && key.getKeyNumber() == charter.getKeyNumber())
        .findFirst()
        .ifPresent(answer::addKeys);
    since.forEach(posting -> answer.addPostings(posting.toBuilder().clearKey()));
    return answer.build();
  }

  /** Signatures are checked before the database is locked, and a stranger's not at all. */
  Nothing post(Bearer bearer, GroupPosting posting) {
    View view = stateOf(bearer.app()).view();
    AccessGraph graph = view.graphOf(posting.getGroup(), bearer);
    var unused = graph.with(posting);
    if (posting.hasVouch()) {
      requireKey(posting, graph);
      if (view.pending().size() >= MAX_PENDING) {
        throw Problem.UNAVAILABLE.because(
            "the key manager has yet to take in earlier vouches; try again later");
      }
    }
    GroupPosting kept = posting.hasVouch() ? posting : posting.toBuilder().clearKey().build();
    ByteString next =
        GroupPostings.newBuilder()
            .addAllPostings(view.pending())
            .addPostings(kept)
            .build()
            .toByteString();
    new HistoryWriter(policies.database(), bearer.app(), policies.clock())
        .revise(
            NOTE,
            stored -> {
              if (!stored.equals(view.stored())) {
                throw Problem.STALE.because(
                    "another member has posted at the same time; try again");
              }
              return next;
            });
    return Nothing.getDefaultInstance();
  }

  private static void requireKey(GroupPosting posting, AccessGraph graph) {
    if (!posting.getKey().getMember().equals(AccessGraph.newcomerOf(posting.getVouch()).signer())) {
      throw Problem.INVALID.because("the vouch comes without the group's key for the newcomer");
    }
    if (posting.getKey().getKeyNumber() != graph.charter().getKeyNumber()) {
      throw Problem.STALE.because("group '" + graph.name() + "' has a new key; try again");
    }
  }

  /** The postings are read first: one is dropped only once the policy reflects it. */
  private State stateOf(String app) {
    ByteString stored = new HistoryReader(policies.database(), app).note(NOTE);
    HistoryPolicy policy = policies.of(app);
    View view = views.get(app);
    if (view == null
        || !view.stored().equals(stored)
        || !view.groups().equals(policy.getGroupsList())) {
      view = viewOf(policy.getGroupsList(), stored);
      // A stranger's pass may name any app.
      if (policy.getGroupsCount() > 0) {
        views.put(app, view);
      }
    }
    return new State(policy, view);
  }

  private static View viewOf(List<GroupGraph> groups, ByteString stored) {
    Map<String, AccessGraph> graphs = new HashMap<>();
    groups.stream().map(AccessGraph::known).forEach(graph -> graphs.put(graph.name(), graph));
    List<GroupPosting> pending = new ArrayList<>();
    for (GroupPosting posting : parse(stored).getPostingsList()) {
      Optional.ofNullable(graphs.get(posting.getGroup()))
          .flatMap(graph -> graph.ifItCounts(posting))
          .ifPresent(
              next -> {
                graphs.put(next.name(), next);
                pending.add(posting);
              });
    }
    return new View(groups, stored, graphs, pending);
  }

  private static GroupPostings parse(ByteString stored) {
    try {
      return GroupPostings.parseFrom(stored);
    } catch (InvalidProtocolBufferException e) {
      throw Problem.FAILED.because(
          "the history database's record of what members have posted is damaged", e);
    }
  }
}
