#include "join/join_team.h"

void
SskJoinRunTask(SskJoin *join, SskTask task, const int32 *group_starts, int32 group_count)
{
	SskJoinHeader header = {.goal = join->spec.goal,
							.banding = join->choice.banding,
							.has_signatures = join->has_signatures,
							.has_bucket_map = join->bucket_map != NULL,
							.row_end = join->row_end,
							.tile_count = join->tile_count,
							.left_tile_count = join->left_tile_count,
							.group_count = group_count,
							.signature_bytes = join->signature_bytes};
	SskWriter writer = {0};

	if (task.items == 0)
		return;
	task.workers = (int) Min(join->workers, task.items - 1);
	header.spool = task.workers > 0 ? SskSpoolShare(join->spool) : 0;
	SskWriteBytes(&writer, &header, sizeof(header));
	SskWriteBytes(&writer, join->tiles, sizeof(SskStoredTile) * join->tile_count);
	if (group_count > 0)
		SskWriteBytes(&writer, group_starts, sizeof(int32) * (group_count + 1));
	if (join->bucket_map)
		SskWriteBytes(&writer, join->bucket_map, sizeof(uint16) * SSK_HASHES);
	if (task.workers > 0)
		SskKernelWrite(&join->kernel, &writer);
	task.input = writer.bytes;
	task.input_size = writer.size;
	task.argument = join;
	SskTaskRun(&task);
	SskFree(writer.bytes);
}

SskJoinMember
SskJoinEnter(SskTeam *team)
{
	SskReader reader = SskReaderOpen(team->input, team->input_size, "ssk_kernel");
	const SskJoinHeader *header =
		(const SskJoinHeader *) SskReadBytes(&reader, sizeof(SskJoinHeader));
	SskJoinMember member = {.team = team, .header = header, .progress_weight = 1};
	const SskJoin *join = team->argument;

	member.tiles =
		(const SskStoredTile *) SskReadBytes(&reader, sizeof(SskStoredTile) * header->tile_count);
	if (header->group_count > 0)
		member.group_starts =
			(const int32 *) SskReadBytes(&reader, sizeof(int32) * (header->group_count + 1));
	if (header->has_bucket_map)
		member.bucket_map = (const uint16 *) SskReadBytes(&reader, sizeof(uint16) * SSK_HASHES);
	member.kernel = join != NULL ? join->kernel : SskKernelRead(&reader);
	member.spool = join != NULL ? join->spool : SskSpoolAttach(header->spool, team->member);
	return member;
}

void
SskJoinLeave(const SskJoinMember *member)
{
	if (member->team->member > 0)
		SskSpoolClose(member->spool);
}

static void
SendMatches(void *member, const SskMatch *matches, int count)
{
	SskTeamSend(((SskJoinMember *) member)->team, matches, sizeof(SskMatch) * count);
}

static bool
Advance(void *argument, double pairs)
{
	SskJoinMember *member = argument;
	const SskJoin *join = member->team->argument;

	if (join != NULL && join->is_stopped)
		SskTeamStop(member->team);
	member->progress += member->progress_weight * pairs;
	return SskTeamAdvance(member->team, member->progress_weight * pairs);
}

SskCollector *
SskJoinCollector(SskJoinMember *member, const SskGoal *goal)
{
	return SskCollectorCreate(goal, (SskSink){SendMatches, Advance, member},
							  member->header->row_end);
}

void
SskJoinReceive(void *argument, const void *message, size_t size)
{
	SskJoin *join = argument;

	if (!join->is_stopped)
		join->is_stopped =
			!join->spec.receive(join->spec.argument, message, (int) (size / sizeof(SskMatch)));
}
