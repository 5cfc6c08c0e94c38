/* The two phases of a join that a team shares: signing tiles, and matching them. */
#include "join/join_state.h"

#include "pg/workers.h"
#include "match/matcher.h"

/* With workers, groups are small enough to give each member this many. */
#define GROUPS_PER_MEMBER 4

/* A task's input: this, the tiles, the groups, any bucket map, and for workers the kernel. */
typedef struct Header
{
	SskGoal goal;
	bool has_signatures;
	bool has_bucket_map;
	int32 row_end;
	int32 tile_count;
	int32 left_tile_count;
	int32 group_count;
	size_t signature_bytes;
	dsm_handle spool;
} Header;

/* One member of the team, with the input opened. */
typedef struct Member
{
	SskTeam *team;
	const Header *header;
	const SskStoredTile *tiles;
	const int32 *group_starts;
	const uint16 *bucket_map;
	SskKernel kernel;
	SskSpool *spool;

	SskCollector *collector;
	SskMatcher *matcher;
	double progress_weight; /* of this round's pairs */
	double progress;		/* counted for this group */
} Member;

/* The leader's side of a task. */
typedef struct Leader
{
	SskJoin *join;
	bool stop;
} Leader;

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

static SskWriter
WriteInput(SskJoin *join, const int32 *group_starts, int32 group_count, int workers)
{
	Header header = {.goal = join->spec.goal,
					 .has_signatures = join->has_signatures,
					 .has_bucket_map = join->bucket_map != NULL,
					 .row_end = join->row_end,
					 .tile_count = join->tile_count,
					 .left_tile_count = join->left_tile_count,
					 .group_count = group_count,
					 .signature_bytes = join->signature_bytes,
					 .spool = workers > 0 ? SskSpoolShare(join->spool) : 0};
	SskWriter writer = {0};

	SskWriteBytes(&writer, &header, sizeof(header));
	SskWriteBytes(&writer, join->tiles, sizeof(SskStoredTile) * join->tile_count);
	SskWriteBytes(&writer, group_starts, sizeof(int32) * (group_count + 1));
	if (join->bucket_map)
		SskWriteBytes(&writer, join->bucket_map, sizeof(uint16) * SSK_HASHES);
	if (workers > 0)
		SskKernelWrite(&join->kernel, &writer);
	return writer;
}

static Member
OpenInput(SskTeam *team)
{
	SskReader reader = SskReaderOpen(team->input, team->input_size, "ssk_kernel");
	const Header *header = (const Header *) SskReadBytes(&reader, sizeof(Header));
	Member member = {.team = team, .header = header};

	member.tiles =
		(const SskStoredTile *) SskReadBytes(&reader, sizeof(SskStoredTile) * header->tile_count);
	member.group_starts =
		(const int32 *) SskReadBytes(&reader, sizeof(int32) * (header->group_count + 1));
	if (header->has_bucket_map)
		member.bucket_map = (const uint16 *) SskReadBytes(&reader, sizeof(uint16) * SSK_HASHES);
	if (team->member == 0)
	{
		member.kernel = ((Leader *) team->argument)->join->kernel;
		member.spool = ((Leader *) team->argument)->join->spool;
	}
	else
	{
		member.kernel = SskKernelRead(&reader);
		member.spool = SskSpoolAttach(header->spool, team->member);
	}
	return member;
}

static void
Leave(const Member *member)
{
	if (member->team->member > 0)
		SskSpoolClose(member->spool);
}

void
SskSignTiles(SskTeam *team)
{
	Member member = OpenInput(team);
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
	Leave(&member);
}

static void
ReceiveSigned(void *argument, const void *message, size_t size)
{
	const SignedTile *result = message;

	memcpy(((Leader *) argument)->join->tiles[result->index].sets, result->sets,
		   sizeof(result->sets));
}

void
SskJoinSignTiles(SskJoin *join)
{
	int32 no_groups = 0;
	int workers = Min(join->workers, join->tile_count - 1);
	Leader leader = {.join = join};
	SskTask task = {SSK_TASK_WORK(SskSignTiles),
					.items = join->tile_count,
					.workers = workers,
					.receive = ReceiveSigned,
					.argument = &leader,
					.progress_name = psprintf("%s, preparing texts", join->spec.function)};
	SskWriter header;

	if (!join->has_signatures)
		return;
	header = WriteInput(join, &no_groups, 0, workers);
	task.input = header.bytes;
	task.input_size = header.size;
	for (int32 i = 0; i < join->tile_count; i++)
		task.progress_total += (double) join->tiles[i].entries.size;
	SskTaskRun(&task);
	SskFree(header.bytes);
}

static HeldTile
Hold(const Member *member, const SskStoredTile *stored)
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
MatchRound(Member *member, HeldTile *held, const bool *open_rows, int32 first, int32 count)
{
	const Header *header = member->header;

	for (int32 index = header->goal.self ? first : header->left_tile_count;
		 index < header->tile_count && !member->collector->stopped; index++)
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
			SskMatchTiles(member->matcher, &held[i].operand, &right->operand);
		}
		if (right == &passing)
			Release(&passing);
	}
}

static void
MatchGroup(Member *member, int32 first, int32 count)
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
			SskThresholdsBegin(member->collector, &held[i].operand.tile, in_rounds);
		open_rows[i] = true;
	}
	while (any_wanting)
	{
		MatchRound(member, held, open_rows, first, count);
		member->progress_weight = 0;
		any_wanting = false;
		for (int32 i = 0; i < count; i++)
		{
			open_rows[i] = open_rows[i] &&
						   SskThresholdsNextRound(member->collector, &held[i].operand.thresholds);
			any_wanting |= open_rows[i];
		}
	}
	for (int32 i = 0; i < count; i++)
	{
		SskThresholdsEnd(member->collector, &held[i].operand.thresholds);
		Release(&held[i]);
	}
	if (in_rounds)
		SskTeamAdvance(member->team, member->progress);
}

static void
SendMatches(void *argument, const SskMatch *matches, int count)
{
	SskTeamSend(((Member *) argument)->team, matches, sizeof(SskMatch) * count);
}

static bool
Advance(void *argument, double pairs)
{
	Member *member = argument;
	const Leader *leader = member->team->argument;

	if (leader && leader->stop)
		SskTeamStop(member->team);
	member->progress += member->progress_weight * pairs;
	return SskTeamAdvance(member->team, member->progress_weight * pairs);
}

void
SskMatchGroups(SskTeam *team)
{
	Member member = OpenInput(team);
	int64 group;

	member.collector = SskCollectorCreate(
		&member.header->goal, (SskSink){SendMatches, Advance, &member}, member.header->row_end);
	member.matcher = SskMatcherCreate(&member.kernel, member.collector);
	while (SskTeamClaim(team, &group))
		MatchGroup(&member, member.group_starts[group],
				   member.group_starts[group + 1] - member.group_starts[group]);
	Leave(&member);
}

static void
ReceiveMatches(void *argument, const void *message, size_t size)
{
	Leader *leader = argument;
	const SskJoinSpec *spec = &leader->join->spec;

	if (!leader->stop)
		leader->stop = !spec->receive(spec->argument, message, (int) (size / sizeof(SskMatch)));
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
	int workers = Min(join->workers, group_count - 1);
	Leader leader = {.join = join};
	SskWriter header;

	if (group_count == 0)
		return;
	header = WriteInput(join, group_starts, group_count, workers);
	SskTaskRun(&(SskTask){SSK_TASK_WORK(SskMatchGroups), .input = header.bytes,
						  .input_size = header.size, .items = group_count, .workers = workers,
						  .receive = ReceiveMatches, .argument = &leader,
						  .progress_name = join->spec.function, .progress_total = join->pairs});
}
