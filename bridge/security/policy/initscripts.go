package policy

import "slices"

// DeniesEvaluation reports whether the person has switched the running of scripts off.
func (p *Policy) DeniesEvaluation() bool { return p.Config().switchFor(Evaluation) == switchDeny }

// CheckInitScript checks a script that is to run in every page that a session opens. Those pages may be on any domain,
// so the script needs confirmation if a script would need it anywhere. scriptTool names the tool that runs a single
// script. isConfirmed says whether the person has been asked.
func (p *Policy) CheckInitScript(caller Caller, scriptTool, description string) (isConfirmed bool, err error) {
	if p.DeniesEvaluation() {
		return false, p.CheckSwitch(caller, Evaluation, description, nil)
	}
	config := p.Config()
	confirmsScripts := config.switchFor(Evaluation) == switchConfirm ||
		slices.Contains(config.Confirm.Tools, scriptTool)
	if !confirmsScripts && len(config.Confirm.Domains) == 0 {
		return false, nil
	}
	err = p.requireConfirmation(caller, description, description, nil)
	return err == nil, err
}
