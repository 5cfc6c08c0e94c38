/* The two phases of an exact join that a team shares: signing tiles, and matching them. */
#include "join/join_team.h"

#include "match/matcher.h"

/* With workers, groups are small enough to give each member this many. */
#define GROUPS_PER_MEMBER 4

typedef struct SignedTile
{
	int32 index;
	SskSpooled sets[SSK_VIEWS];
} SignedTile;

typedef struct HeldTile
{
	SskOperand operand;
	void *copies[1 + SSK_VIEWS];
} HeldTile;

PGDLLEXPORT void SskSignTiles(SskTeam *team);
PGDLLEXPORT void SskMatchGroups(SskTeam *team);

void
SskSignTiles(SskTeam *team)
{
	SskJoinMember member = SskJoinEnter(team);
	SskSigning signings[SSK_VIEWS] = {0};
	double need = SskGoalUsualNeed(&member.header->goal);
	int64 item;

	while (SskTeamClaim(team, &item))
	{
		/* The longest texts first, so that members finish together. */
		SignedTile result = {.index = member.header->tile_count - 1 - (int32) item};
		const SskStoredTile *stored = &member.tiles[result.index];
		void *copy;
		SskTile tile = SskJoinOpenTile(member.spool, stored, &copy);

		for (int view = 0; view < SSK_VIEWS; view++)
		{
			size_t size;
			void *set;

			if (!stored->has_view[view])
				continue;
			if (signings[view].signer == NULL)
				signings[view] = (SskSigning){SskSignerCreate(&member.kernel, view),
											  view == SSK_VIEW_MAIN ? member.bucket_map : NULL,
											  need, member.header->signature_bytes};
			if (view == SSK_VIEW_LONG)
				signings[view].threshold =
					SskLeastLongValue(need, stored->longness > 0 ? stored->longness : 1);
			set = SskSignatureSetMake(&tile, &signings[view], &size);
			result.sets[view] = SskSpoolPut(member.spool, set, size);
			SskFree(set);
		}
		SskFree(copy);
		SskTeamSend(team, &result, sizeof(result));
		SskTeamAdvance(team, (double) stored->entries.size);
	}
	SskJoinLeave(&member);
}

static void
ReceiveSigned(void *argument, const void *message, size_t size)
{
	const SignedTile *result = message;

	memcpy(((SskJoin *) argument)->tiles[result->index].sets, result->sets, sizeof(result->sets));
}

void
SskJoinSignTiles(SskJoin *join)
{
	SskTask task = {SSK_TASK_WORK(SskSignTiles),
					.items = join->has_signatures ? join->tile_count : 0, .receive = ReceiveSigned,
					.progress_name = psprintf("%s, preparing texts", join->spec.function)};

	for (int32 i = 0; i < join->tile_count; i++)
		task.progress_total += (double) join->tiles[i].entries.size;
	SskJoinRunTask(join, task, NULL, 0);
}

static HeldTile
Hold(const SskJoinMember *member, const SskStoredTile *stored)
{
	HeldTile held = {.operand.longness = stored->longness};

	held.operand.tile = SskJoinOpenTile(member->spool, stored, &held.copies[SSK_VIEWS]);
	for (int view = 0; view < SSK_VIEWS; view++)
		if (stored->has_view[view])
			held.operand.sets[view] = SskSignatureSetOpen(
				SskSpoolGet(member->spool, stored->sets[view], &held.copies[view]),
				stored->sets[view].size, stored->count);
	return held;
}

static void
Release(HeldTile *held)
{
	SskOperandRelease(&held->operand);
	for (int i = 0; i < SSK_LENGTH_OF(held->copies); i++)
		SskFree(held->copies[i]);
}

/* Passes every right tile by the held ones, which start at that index, if they want more. */
static void
MatchRound(SskJoinMember *member, const SskCollector *collector, SskMatcher *matcher,
		   HeldTile *held, const bool *open_rows, int32 first, int32 count)
{
	const SskJoinHeader *header = member->header;

	for (int32 index = header->goal.self ? first : header->left_tile_count;
		 index < header->tile_count && !collector->stopped; index++)
	{
		const SskStoredTile *stored = &member->tiles[index];
		HeldTile passing;
		HeldTile *right = index - first < count ? &held[index - first] : NULL;

		/* Longer texts first: the wider arrays that they need can serve the others. */
		for (int32 i = Min(count - 1, index - first); i >= 0; i--)
		{
			const SskStoredTile *left = &member->tiles[first + i];

			if (!open_rows[i] || left->last_block < stored->first_block ||
				stored->last_block < left->first_block)
				continue;
			if (right == NULL)
			{
				passing = Hold(member, stored);
				right = &passing;
			}
			SskMatchTiles(matcher, &held[i].operand, &right->operand);
		}
		if (right == &passing)
			Release(&passing);
	}
}

static void
MatchGroup(SskJoinMember *member, SskCollector *collector, SskMatcher *matcher, int32 first,
		   int32 count)
{
	bool in_rounds = member->header->goal.kind == SSK_GOAL_BEST && member->header->has_signatures &&
					 member->kernel.normalized && member->header->goal.top <= SSK_SMALL_TOP;
	HeldTile held[SSK_MAX_GROUP];
	bool open_rows[SSK_MAX_GROUP];
	bool any_wanting = true;

	/* How many rounds will follow is unknown: the first counts as half the work. */
	member->progress_weight = in_rounds ? 0.5 : 1;
	member->progress = 0;
	for (int32 i = 0; i < count; i++)
	{
		held[i] = Hold(member, &member->tiles[first + i]);
		held[i].operand.thresholds =
			SskThresholdsBegin(collector, &held[i].operand.tile, in_rounds);
		open_rows[i] = true;
	}
	while (any_wanting)
	{
		MatchRound(member, collector, matcher, held, open_rows, first, count);
		member->progress_weight = 0;
		any_wanting = false;
		for (int32 i = 0; i < count; i++)
		{
			open_rows[i] =
				open_rows[i] && SskThresholdsNextRound(collector, &held[i].operand.thresholds);
			any_wanting |= open_rows[i];
		}
	}
	for (int32 i = 0; i < count; i++)
	{
		SskThresholdsEnd(collector, &held[i].operand.thresholds);
		Release(&held[i]);
	}
	if (in_rounds)
		SskTeamAdvance(member->team, member->progress);
}

void
SskMatchGroups(SskTeam *team)
{
	SskJoinMember member = SskJoinEnter(team);
	SskCollector *collector = SskJoinCollector(&member, &member.header->goal);
	SskMatcher *matcher = SskMatcherCreate(&member.kernel, collector);
	int64 group;

	while (SskTeamClaim(team, &group))
		MatchGroup(&member, collector, matcher, member.group_starts[group],
				   member.group_starts[group + 1] - member.group_starts[group]);
	SskJoinLeave(&member);
}

static double
HeldBytes(const SskJoin *join, const SskStoredTile *tile)
{
	double entry_bytes =
		SskBestBytes(join) + 32 + (double) sizeof(SskBigFloat) * SskKernelPartCount(&join->kernel);
	double bytes =
		(double) (tile->entries.size + join->spec.goal.best_bytes) + entry_bytes * tile->count;

	for (int view = 0; view < SSK_VIEWS; view++)
		bytes += SSK_SIGNATURE_SET_GROWTH * (double) tile->sets[view].size;
	return bytes;
}

/* Divides the left tiles into groups that a member can hold, and returns how many. */
static int32
FormGroups(const SskJoin *join, int32 *starts)
{
	int members = join->workers + 1;
	double budget =
		Min((double) join->memory * SSK_HELD_SHARE, (double) SskMemoryAvailable() / 2) / members;
	int32 most =
		members > 1 ? join->left_tile_count / (GROUPS_PER_MEMBER * members) : SSK_MAX_GROUP;
	int32 count = 0;
	double bytes = 0;

	for (int32 i = 0; i < join->left_tile_count; i++)
	{
		bytes += HeldBytes(join, &join->tiles[i]);
		if (i == 0 || bytes > budget || i - starts[count - 1] >= Min(most, SSK_MAX_GROUP))
		{
			starts[count++] = i;
			bytes = HeldBytes(join, &join->tiles[i]);
		}
	}
	starts[count] = join->left_tile_count;
	return count;
}

void
SskJoinMatchTiles(SskJoin *join)
{
	int32 *group_starts = SSK_NEW(int32, join->left_tile_count + 1);
	int32 group_count = FormGroups(join, group_starts);

	SskJoinRunTask(join,
				   (SskTask){SSK_TASK_WORK(SskMatchGroups), .items = group_count,
							 .receive = SskJoinReceive, .progress_name = join->spec.function,
							 .progress_total = join->pairs},
				   group_starts, group_count);
}
